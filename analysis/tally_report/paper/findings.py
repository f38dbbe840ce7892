"""The paragraphs of the results and the advice. Each is true of any run, and says where cells are missing."""

from collections.abc import Callable, Iterable, Sequence

from tally_report import breakeven, verdicts
from tally_report.advice import judgement, trials
from tally_report.advice.judgement import Judgement, Verdict
from tally_report.analysis import answers, peers, speedup
from tally_report.analysis.answers import Answer, Way
from tally_report.analysis.study import Study
from tally_report.breakeven import Breakeven
from tally_report.paper.cells import tie
from tally_report.results import Measured, Run, feeds, group, is_ranked, labels
from tally_report.results.filters import Filter
from tally_report.selection import select_feeds
from tally_report.text import prose, units

NEAR_CEILING = 0.9


def of(study: Study) -> dict[str, str]:
    found, judgements = study.answers, judgement.judge(study)
    breakevens = ((_fed_input(run), each) for run in study.runs for each in breakeven.find(run))
    through_ring = {name: each for name, each in breakevens if each.feed == feeds.PINNED_RING and each.pairs}
    return {
        "resident": _resident(found),
        "plain": _simple_variants(found),
        "peers": _peers(study, found),
        "cpu-peers": _cpu_peers(study),
        "doubt": " ".join(answers.doubt_note(found)),
        "crossing": _crossing(through_ring),
        "start-up": _start_up(study, through_ring),
        "cpu": _cpu(study, found),
        "accuracy": _accuracy(study),
        "tally": _counts(judgements),
        "holding": _named(judgements, Verdict.HOLDS),
        "depending": _named(judgements, Verdict.DEPENDS),
        "sizes": _sizes(judgements),
        "failing": _named(judgements, Verdict.FAILS),
        "ring": _ring(found),
    }


def _fed_input(run: Run) -> str:
    """The problem, with the input whose sizes were swept."""
    return f"{labels.words(run.problem)} on {labels.input_of(select_feeds(run)[0], run)}"


def _problems(found: Iterable[Answer]) -> str:
    return prose.listing(labels.words(answer.run.problem) for answer in found)


def _resident(found: Sequence[Answer]) -> str:
    shares = [(share, answer) for answer in found if (share := answer.ceiling_share(Way.GPU))]
    if not shares:
        return "No GPU variant was timed against the device's read speed."
    groups = [[each for each in shares if each[0] >= NEAR_CEILING]]
    groups += [[each] for each in shares if each[0] < NEAR_CEILING]
    parts = [
        f"{prose.span((share for share, _ in same), units.percent)} in {_problems(one for _, one in same)}"
        for same in filter(None, groups)
    ]
    return (
        "With the data already on the GPU, the best variant's share of the device's read speed is "
        f"{'; '.join(parts)}."
    )


def _extremes(values: Sequence[tuple[float, Answer]], show: Callable[[float], str]) -> str:
    """The least and the greatest value, each with its problem."""
    ordered = sorted(values, key=lambda each: each[0])
    ends = (f"{show(value)} ({_problems([answer])})" for value, answer in (ordered[0], ordered[-1]))
    return " to ".join(dict.fromkeys(ends))


def _leads(found: Sequence[Answer], way: Way, rival: str) -> list[tuple[float, Answer]]:
    """The way's speed over that of the named variant, in each problem that has both."""
    return [
        (speedup.of(best, cell).value, answer)
        for answer in found
        for cell in answer.cells
        if cell.variant.name == rival and cell.feed == feeds.RESIDENT and is_ranked(cell)
        if (best := answer.ranked(way))
    ]


def _simple_variants(found: Sequence[Answer]) -> str:
    parts = [
        f"{_extremes(leads, units.times)} that of {name}"
        for name in ("global_atomics", "shared_private")
        if (leads := _leads(found, Way.GPU, name))
    ]
    return f"The best variant's speed is {', and '.join(parts)}." if parts else ""


def _peers(study: Study, found: Sequence[Answer]) -> str:
    chosen = Filter(backend=["cuda"], feed=[feeds.RESIDENT], min_size=peers.MIN_SIZE)
    met = [pair for run in study.runs for pair in peers.compare(run, chosen) if pair.lead]
    if not met:
        return "No GPU peer was timed beside a champion."
    text = (
        f"A champion meets a GPU peer in {labels.counted(len(met), 'resident cell')} of "
        f"{units.size(peers.MIN_SIZE)} or more, and {_ahead('the', met)}. {_best_showing(met)}"
    )
    if leads := [ratio.value for answer in found if (ratio := answer.ratio(Way.GPU, Way.PEER))]:
        span = prose.span(leads, units.times)
        text += f" On the headline inputs our best runs at {span} the best peer's speed."
    return text


def _cpu_peers(study: Study) -> str:
    met = []
    for run in study.runs:
        for count in sorted({cell.threads for cell in run.cells}):
            chosen = Filter(backend=["cpu"], feed=[feeds.RESIDENT], threads=[count], min_size=peers.MIN_SIZE)
            met += [pair for pair in peers.compare(run, chosen) if pair.lead]
    if not met:
        return "No CPU peer was timed beside a champion on as many threads."
    cells = labels.counted(len(met), "cell")
    return f"On the CPU, at equal threads, {_ahead('a', met)} of {cells}. {_best_showing(met, data=True)}"


def _ahead(article: str, met: Sequence[peers.PeerPair]) -> str:
    count = sum(pair.verdict(speedup.MARGIN) is peers.PeerVerdict.AHEAD for pair in met)
    return f"{article} peer is over {speedup.MARGIN:.0%} ahead in {count or 'none'}"


def _best_showing(met: Sequence[peers.PeerPair], *, data: bool = False) -> str:
    leads = ((speedup.of(p.peer, p.champion), p, p.peer) for p in met if p.peer and is_ranked(p.champion))
    lead, pair, peer = max(leads, key=lambda each: each[0].value)
    where = labels.words(pair.problem) + (f" on {labels.data([peer])}" if data else "")
    speed = f"{units.times(lead.value)} the champion's speed"
    return f"The best showing is {peer.variant.name} in {where}, at {speed}{tie(lead)}."


def _crossing(through_ring: dict[str, Breakeven]) -> str:
    alike = group(through_ring, lambda problem: verdicts.headline(through_ring[problem]))
    parts = "".join(f" {prose.capital(prose.listing(names))}: {verdict}." for verdict, names in alike.items())
    opening = "Through the pinned ring, with a lead wherever the intervals are apart,"
    return parts and f"{opening} the champions compare so.{parts}"


def _start_up(study: Study, through_ring: dict[str, Breakeven]) -> str:
    if not (times := [run.cuda_startup_ns for run in study.runs if run.cuda_startup_ns]):
        return ""
    span = prose.span(times, units.duration)
    text = f"Starting CUDA takes {span} a process, which no cell's time includes."
    sizes = ((each.payback_bytes, problem) for problem, each in through_ring.items())
    if amounts := prose.listing(f"{units.rough_size(size)} in {problem}" for size, problem in sizes if size):
        text += f" By extrapolation, a one-off run through the ring wins it back after {amounts}."
    return text


def _cpu(study: Study, found: Sequence[Answer]) -> str:
    sentences = []
    if shares := [(share, answer) for answer in found if (share := answer.ceiling_share(Way.CPU))]:
        reach = _extremes(shares, units.percent)
        sentences.append(f"The best CPU variant reaches {reach} of the host's read speed.")
    if gains := [trial.ratio.value for trial in trials.threading(study) if trial.ratio]:
        sentences.append(f"All threads give the champions {prose.span(gains, units.times)} the speed of one.")
    if leads := [lead for lead, _ in _leads(found, Way.CPU, "openmp")]:
        span = prose.span(leads, units.times)
        sentences.append(f"The best runs at {span} the speed of the plain loop under OpenMP.")
    return " ".join(sentences) or "No CPU variant was timed against the host's read speed."


def _accuracy(study: Study) -> str:
    sentences = []
    for run in study.runs:
        timed = [cell for cell in run.cells if isinstance(cell, Measured)]
        if bad := [cell for cell in timed if cell.status == "inaccurate"]:
            worst = max(bad, key=lambda cell: cell.error)
            datasets = prose.listing(sorted(cell.dataset for cell in bad))
            sentences.append(
                f"In {labels.words(run.problem)}, float32 sums exceed their limit in "
                f"{labels.counted(len(bad), 'cell')}, on {datasets} data. "
                f"The worst is {worst.variant.name} on {units.size(worst.size)} of {worst.dataset}, with an "
                f"error of {units.error(worst.error)} against a limit of {units.error(worst.error_limit)}."
            )
            leaders = group((cell for cell in timed if cell.champion), lambda cell: cell.variant.name)
            errors = [f"{units.error(max(c.error for c in own))} for {name}" for name, own in leaders.items()]
            sentences += [f"The champions' largest error is {prose.listing(errors)}."] * bool(errors)
    if wrong := [cell for cell in study.cells if cell.status == "wrong"]:
        sentences.append(
            f"The answer is wrong in {labels.counted(len(wrong), 'cell')}: {labels.names(wrong)}."
        )
    return " ".join(sentences) or "No timed cell of these results is past its error limit."


def _counts(judgements: Sequence[Judgement]) -> str:
    words = {
        Verdict.HOLDS: ("holds", "hold"),
        Verdict.FAILS: ("fails", "fail"),
        Verdict.DEPENDS: ("depends on the case", "depend on the case"),
        Verdict.NOT_MEASURED: ("is not measured", "are not measured"),
    }
    counts = {verdict: sum(each.verdict is verdict for each in judgements) for verdict in words}
    if counts[Verdict.NOT_MEASURED] == len(judgements):
        return f"These results test none of the {len(judgements)} pieces of folk advice."
    parts = [f"{count} {words[verdict][count > 1]}" for verdict, count in counts.items() if count]
    return f"Of {len(judgements)} pieces of folk advice, {prose.listing(parts)}."


def _named(judgements: Sequence[Judgement], verdict: Verdict) -> str:
    same = (f"({each.number}) {each.claim.text}." for each in judgements if each.verdict is verdict)
    return " ".join(same) or "None."


def _sizes(judgements: Sequence[Judgement]) -> str:
    parts = [
        f"{size} for {prose.listing(f'({each.number})' for each in same)}"
        for size, same in group(judgements, lambda each: each.size).items()
        if size
    ]
    return f"Against the factor claimed, the measured effect is {'; '.join(parts)}." if parts else ""


def _ring(every: Sequence[Answer]) -> str:
    found = [each for each in every if (ring := each.ranked(Way.RING)) and ring.feed == feeds.PINNED_RING]
    gains = [ratio.value for answer in found if (ratio := answer.ratio(Way.RING, Way.COPY))]
    if not gains:
        return "The pinned ring was not measured against a plain copy."
    text = f"The pinned ring runs at {prose.span(gains, units.times)} the speed of one plain copy"
    if shares := [share for answer in found if (share := answer.ceiling_share(Way.RING))]:
        text += f", and at {prose.span(shares, units.percent)} of the link's measured speed"
    return f"{text}."
