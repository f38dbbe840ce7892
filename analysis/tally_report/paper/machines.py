"""What changes on other machines, from the resident GPU cells that they share with the paper's."""

from collections.abc import Sequence

from tally_report.analysis.joint import MIN_SIZE, Joint, Race
from tally_report.analysis.study import Study
from tally_report.results import feeds, labels
from tally_report.text import prose, units


def of(study: Study, others: Sequence[Study]) -> dict[str, str]:
    found = " ".join(filter(None, (_beside(study, other) for other in others)))
    return {"other-machines": found or "This paper compares it with no other machine."}


def _is_resident_gpu(race: Race) -> bool:
    return (race.cell().backend, race.cell().feed) == ("cuda", feeds.RESIDENT)


def _beside(study: Study, other: Study) -> str:
    joint = Joint([study, other])
    shares = [
        f"{units.percent(here)} to {units.percent(there)} in {labels.words(race.run.problem)}"
        for race in filter(_is_resident_gpu, joint.headlines)
        for name in race.cells
        if race.cell(name).champion
        and (here := race.share(name, study.name))
        and (there := race.share(name, other.name))
    ]
    if not shares:
        return ""
    races = [r for r in joint.races if _is_resident_gpu(r) and r.cell().size >= MIN_SIZE and len(r.cells) > 1]
    changed = [race for race in races if race.swaps]
    with_champion = sum(
        any(race.cell(name).champion for swap in race.swaps for name in (swap.one, swap.other))
        for race in changed
    )
    gpus = prose.listing(run.gpu_model for run in other.runs if run.gpu_model)
    return (
        f"Resident GPU cells also ran on {gpus}. From our card to that one, the champion's share of its "
        f"card's own read speed goes from {prose.listing(shares)}. Two variants swap places in "
        f"{len(changed)} of {labels.counted(len(races), 'ranking')} on {units.size(MIN_SIZE)} or more, and "
        f"the champion is one of them in {with_champion or 'none'}."
    )
