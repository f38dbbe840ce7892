"""The paragraphs of the results section. Each is true of any run, and says so where its cells are missing."""

from collections.abc import Callable, Iterable, Sequence

from tally_report import breakeven, verdicts
from tally_report.advice import special_trials
from tally_report.analysis import answers, peers, speedup
from tally_report.analysis.answers import Answer, Way, Winner
from tally_report.analysis.study import Study
from tally_report.breakeven import Breakeven
from tally_report.results import Measured, feeds, group, is_ranked, labels
from tally_report.results.filters import Filter
from tally_report.text import prose, units

NEAR_CEILING = 0.9


def of(study: Study) -> dict[str, str]:
    found = [answers.find(run) for run in study.runs]
    return {
        "resident": _resident(found),
        "plain": _simple_variants(found),
        "peers": _peers(study, found),
        "cpu-peers": _cpu_peers(study),
        "trip": _transfer(found),
        "doubt": " ".join(answers.doubt_note(found)),
        "crossing": _crossing(study),
        "start-up": _start_up(study),
        "cpu": _cpu(study, found),
        "accuracy": _accuracy(study),
    }


def _problems(found: Iterable[Answer]) -> str:
    return prose.listing(labels.words(answer.run.problem) for answer in found)


def _resident(found: Sequence[Answer]) -> str:
    shares = [(answer, share) for answer in found if (share := answer.ceiling_share(Way.GPU))]
    if not shares:
        return "No GPU variant was timed against the device's read speed."
    near = [(answer, share) for answer, share in shares if share >= NEAR_CEILING]
    parts = [
        f"{units.percent(share)} in {_problems([answer])}" for answer, share in shares if share < NEAR_CEILING
    ]
    if near:
        reach = prose.span((share for _, share in near), units.percent)
        parts.insert(0, f"{reach} in {_problems(answer for answer, _ in near)}")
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
    leads = [(each, each.lead) for run in study.runs for each in peers.compare(run, chosen) if each.lead]
    if not leads:
        return "No GPU peer was timed beside a champion."
    ahead = sum(each.verdict(speedup.MARGIN) is peers.PeerVerdict.AHEAD for each, _ in leads)
    closest, lead = max(leads, key=lambda each: each[1])
    name = closest.peer.variant.name if closest.peer else ""
    headline = [ratio.value for answer in found if (ratio := answer.ratio(Way.GPU, Way.PEER))]
    text = (
        f"A champion meets a GPU peer in {labels.counted(len(leads), 'resident cell')} of "
        f"{units.size(peers.MIN_SIZE)} or more, and the peer is over {speedup.MARGIN:.0%} ahead in "
        f"{ahead or 'none'}. The best showing is {name} in {labels.words(closest.problem)}, at "
        f"{units.times(lead)} the champion's speed."
    )
    if headline:
        lead_span = prose.span(headline, units.times)
        text += f" On the headline inputs our best runs at {lead_span} the best peer's speed."
    return text


def _cpu_peers(study: Study) -> str:
    leads = []
    for run in study.runs:
        cells = (c for c in run.cells if is_ranked(c) and (c.backend, c.feed) == ("cpu", feeds.RESIDENT))
        for same in group(cells, lambda cell: (cell.input, cell.size, cell.threads)).values():
            champion = next((cell for cell in same if cell.champion and cell.default_tuning), None)
            peer = max((c for c in same if c.peer), key=lambda c: c.bytes_per_second, default=None)
            if champion and peer and peer.size >= peers.MIN_SIZE:
                leads.append((speedup.of(peer, champion), run.problem, peer))
    if not leads:
        return "No CPU peer was timed beside a champion on as many threads."
    ahead = sum(lead.wins for lead, _, _ in leads)
    lead, problem, best = max(leads, key=lambda each: each[0].value)
    return (
        f"On the CPU, at equal threads, a peer is over {speedup.MARGIN:.0%} ahead in {ahead or 'none'} of "
        f"{labels.counted(len(leads), 'cell')}. The best showing is {best.variant.name} in "
        f"{labels.words(problem)} on {labels.data([best])}, at {units.times(lead.value)} "
        "the champion's speed."
    )


def _transfer(found: Sequence[Answer]) -> str:
    words = {
        Winner.GPU: "the GPU is faster",
        Winner.TIE: "GPU and CPU tie",
        Winner.CPU: "the CPU is faster",
    }
    parts = []
    for winner, verdict in words.items():
        if same := [answer for answer in found if answer.winner is winner]:
            gains = prose.span(
                (answer.gpu_speedup.value for answer in same if answer.gpu_speedup), units.times
            )
            parts.append(f"{verdict} in {_problems(same)} ({gains})")
    if not parts:
        return "These results do not settle whether the trip from host memory to the GPU pays."
    if unsettled := [answer for answer in found if answer.winner is Winner.UNKNOWN]:
        parts.append(f"it is not settled in {_problems(unsettled)}")
    return f"With the data in host memory, {'; '.join(parts)}. Each ratio is the GPU's speed over the CPU's."


def _ring_breakevens(study: Study) -> list[tuple[str, Breakeven]]:
    """Each with its problem's name."""
    found = ((labels.words(run.problem), each) for run in study.runs for each in breakeven.find(run))
    return [(problem, each) for problem, each in found if each.feed == feeds.PINNED_RING and each.pairs]


def _crossing(study: Study) -> str:
    alike: dict[str, list[str]] = {}
    for problem, result in _ring_breakevens(study):
        alike.setdefault(verdicts.headline(result), []).append(problem)
    parts = [f"{prose.capital(prose.listing(names))}: {verdict}." for verdict, names in alike.items()]
    opening = (
        "Through the pinned ring, with a lead wherever the intervals are apart, the champions compare so."
    )
    return " ".join([opening, *parts]) if parts else ""


def _start_up(study: Study) -> str:
    times = [run.cuda_startup_ns for run in study.runs if run.cuda_startup_ns]
    if not times:
        return ""
    text = (
        f"Starting CUDA takes {prose.span(times, units.duration)} a process, which no cell's time includes."
    )
    amounts = [
        f"{units.rough_size(each.payback_bytes)} in {problem}"
        for problem, each in _ring_breakevens(study)
        if each.payback_bytes
    ]
    if amounts:
        text += (
            f" By extrapolation, a one-off run through the ring wins it back after {prose.listing(amounts)}."
        )
    return text


def _cpu(study: Study, found: Sequence[Answer]) -> str:
    sentences = []
    if shares := [(share, answer) for answer in found if (share := answer.ceiling_share(Way.CPU))]:
        reach = _extremes(shares, units.percent)
        sentences.append(f"The best CPU variant reaches {reach} of the host's read speed.")
    if gains := [trial.ratio.value for trial in special_trials.threading(study) if trial.ratio]:
        sentences.append(f"All threads give the champions {prose.span(gains, units.times)} the speed of one.")
    if leads := [lead for lead, _ in _leads(found, Way.CPU, "openmp")]:
        sentences.append(
            f"The best runs at {prose.span(leads, units.times)} the speed of the plain loop under OpenMP."
        )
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
