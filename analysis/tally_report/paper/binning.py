"""Sets the binning champions, which sum in integers, against the variants that sum in floating point."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from tally_report.analysis import speedup
from tally_report.analysis.speedup import Ratio
from tally_report.analysis.study import Study
from tally_report.paper import cells
from tally_report.results import Measured, Run, group, is_ranked, labels
from tally_report.text import prose, units

LINEAR, GRID = "linear_binning", "grid_binning"
# In each problem, a plain fixed-point kernel and a floating-point one that keeps its sums in the same memory.
PLAIN = {
    LINEAR: ("one_file", "shared_private", "shared"),
    GRID: ("one_file", "global_atomics_double", "global"),
}

CellTest = Callable[[Measured], bool]


@dataclass(frozen=True)
class Pair:
    """A correct cell and its fastest rival on the same input, size and threads."""

    run: Run
    subject: Measured
    rival: Measured
    rivals: int  # how many were timed

    @property
    def lead(self) -> Ratio:
        return speedup.of(self.subject, self.rival)


def of(study: Study) -> dict[str, str]:
    on_gpu = _against_floats(study, "cuda")
    large, small = _large(on_gpu), [pair for pair in on_gpu if pair.subject.size < cells.LARGE]
    bound = units.size(cells.LARGE)
    return {
        "binning": _verdict(large, f"On GPU inputs of {bound} or more"),
        "binning-worst": _worst(large),
        "binning-small": f"{_brief(small, f'On GPU inputs under {bound}')} {_worst(small)}".strip(),
        "binning-cpu": _cpu(_large(_against_floats(study, "cpu"))),
        "binning-plain": " ".join(_plain(study)),
        "grids": " ".join(
            f"The default in {labels.words(run.problem)} is {labels.settings(run.default_params)}."
            for run in _runs(study)
        ),
        "same-bits": " ".join(_same_bits(study)),
    }


def rows(study: Study) -> Iterator[list[str]]:
    """One for each grid, at the largest size that has a rival."""
    for (problem, _), same in group(_large(_against_floats(study, "cuda")), _grid).items():
        size = max(pair.subject.size for pair in same)
        pairs = [pair for pair in same if pair.subject.size == size]
        yield [
            prose.capital(labels.words(problem)),
            labels.unusual(pairs[0].subject.params, pairs[0].run.default_params) or "default",
            units.size(size),
            str(len(pairs)),
            prose.span((pair.subject.bytes_per_second / units.GIGA for pair in pairs), units.significant),
            prose.span((pair.rivals for pair in pairs), str),
            labels.names(pair.rival for pair in pairs),
            _leads(pairs),
        ]


def _grid(pair: Pair) -> tuple[str, object]:
    return pair.run.problem, pair.subject.params


def _runs(study: Study) -> list[Run]:
    return list(filter(None, map(study.run, (LINEAR, GRID))))


def _pairs(run: Run, backend: str, is_subject: CellTest, is_rival: CellTest) -> list[Pair]:
    """A rival counts even if it is past its error limit, which can only favour the rivals."""
    found = []
    for same in group(cells.resident(run, backend), lambda c: (c.input, c.size, c.threads)).values():
        if rivals := list(filter(is_rival, same)):
            best = max(rivals, key=lambda cell: cell.bytes_per_second)
            found += [Pair(run, c, best, len(rivals)) for c in same if is_subject(c) and is_ranked(c)]
    return found


def _is_exact_champion(cell: Measured) -> bool:
    return cell.champion and cell.sums == "exact"


def _against_floats(study: Study, backend: str) -> list[Pair]:
    return [
        pair
        for run in _runs(study)
        for pair in _pairs(run, backend, _is_exact_champion, lambda cell: cell.sums != "exact")
    ]


def _large(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.subject.size >= cells.LARGE]


def _leads(pairs: Sequence[Pair]) -> str:
    return prose.span((pair.lead.value for pair in pairs), units.times)


def _score(pairs: Sequence[Pair]) -> str:
    wins, losses = sum(pair.lead.wins for pair in pairs), sum(pair.lead.loses for pair in pairs)
    counts = {"wins": wins, "ties": len(pairs) - wins - losses, "loses": losses}
    score = prose.listing(f"{verb} {count}" for verb, count in counts.items() if count)
    return f"{score} of {labels.counted(len(pairs), 'comparison')}"


def _verdict(pairs: Sequence[Pair], opening: str) -> str:
    if not pairs:
        return f"{opening}, fixed-point binning was not timed beside floating-point sums."
    middle = median(pair.lead.value for pair in pairs)
    return (
        f"{opening}, fixed-point binning {_score(pairs)} with the fastest floating-point variant timed on "
        f"the same input, at {_leads(pairs)} its speed (median {units.times(middle)})."
    )


def _brief(pairs: Sequence[Pair], opening: str) -> str:
    return f"{opening}, the champion {_score(pairs)}." if pairs else f"{opening}, there is no comparison."


def _worst(pairs: Sequence[Pair]) -> str:
    if not (worst := min(pairs, key=lambda pair: pair.lead.value, default=None)):
        return ""
    return (
        f"The lowest ratio is {units.times(worst.lead.value)}, against {worst.rival.variant_name} on "
        f"{cells.place(worst.run, worst.subject)}{cells.tie(worst.lead)}."
    )


def _cpu(pairs: Sequence[Pair]) -> str:
    opening = f"On CPU inputs of {units.size(cells.LARGE)} or more, at equal threads"
    return f"{_brief(pairs, opening)} {_worst(pairs)}".strip()


def _named(name: str) -> CellTest:
    return lambda cell: cell.variant_name == name


def _plain(study: Study) -> Iterator[str]:
    for run in _runs(study):
        fixed, floating, memory = PLAIN[run.problem]
        found = _large(_pairs(run, "cuda", _named(fixed), _named(floating)))
        if pairs := [pair for pair in found if not labels.unusual(pair.subject.params, run.default_params)]:
            yield (
                f"On the default grid of {labels.words(run.problem)}, with the sums in {memory} memory, it "
                f"runs at {_leads(pairs)} the speed of {floating}."
            )
        else:
            yield f"In {labels.words(run.problem)} it was not timed beside {floating}."


def _same_bits(study: Study) -> Iterator[str]:
    repeated: list[bool] = []
    peers: list[Pair] = []
    for run in _runs(study):
        names = {row["name"] for row in run.stored["benchmarks"] if row.get("reproducible") is True}
        repeated += [cell.name in names for cell in run.cells if cell.champion and isinstance(cell, Measured)]
        peers += _large(_pairs(run, "cuda", _is_exact_champion, _peer_among(names)))
    if repeated:
        total = labels.counted(len(repeated), "timed cell")
        yield f"The champions repeated their bits in {sum(repeated):,} of {total}."
    for problem, pairs in group(peers, lambda pair: pair.run.problem).items():
        yield (
            f"In {labels.words(problem)} the GPU champion runs at {_leads(pairs)} the speed of the best peer "
            f"that also does so ({labels.names(pair.rival for pair in pairs)})."
        )


def _peer_among(names: set[str]) -> CellTest:
    return lambda cell: cell.peer and cell.name in names
