"""Describes a break-even result in words, claiming no more than was measured."""

from itertools import groupby

from tally_report.breakeven import Breakeven, Gap, Lead, Verdict
from tally_report.results import Cell, is_ranked, labels
from tally_report.text import prose, units

LEADS = {Lead.CPU: "CPU leads", Lead.TIE: "tie", Lead.GPU: "GPU leads"}


def headline(result: Breakeven) -> str:
    if result.verdict is Verdict.UNKNOWN:
        return "No size could be compared"
    if len(result.pairs) == 1:
        (pair,) = result.pairs
        return f"{prose.capital(LEADS[pair.lead])} at {units.size(pair.size)}, the one size compared"
    compared = " to ".join(units.size(result.pairs[end].size) for end in (0, -1))
    won = [labels.sizes(each.sizes) for each in result.lead_ranges if each.lead is Lead.GPU]
    if result.verdict is Verdict.NEVER:
        return f"GPU never leads, {compared}"
    if result.verdict is Verdict.ALWAYS:
        return f"GPU always leads, {compared}"
    if result.verdict is Verdict.PARTLY:
        return f"GPU leads only {' and '.join(won)}"
    if result.crossing is None:
        return f"GPU leads {won[-1]}"
    return "GPU overtakes between {} and {}".format(*map(units.size, result.crossing))


def leads(result: Breakeven) -> list[str]:
    """Who leads where, if that changes, and the speed-up at the largest size."""
    if not result.pairs:
        return []
    sentences = []
    if len(result.lead_ranges) > 1 or result.lead_ranges[0].lead is Lead.TIE:
        parts = (f"{LEADS[each.lead]} {labels.sizes(each.sizes)}" for each in result.lead_ranges)
        sentences.append(f"{prose.capital('; '.join(parts))}.")
    last = result.pairs[-1]
    times = f"CPU {units.duration(last.cpu.time_ns)}, GPU {units.duration(last.gpu.time_ns)}"
    return [*sentences, f"At {units.size(last.size)}: {times}, speed-up {units.significant(last.speedup)}."]


def payback(result: Breakeven) -> list[str]:
    if result.startup_ns is None or not result.pairs:
        return []
    if result.payback_bytes is None:
        return [f"One-off run: no lead at {units.size(result.pairs[-1].size)} to win the start-up back."]
    return [f"One-off run: ≈ {units.rough_size(result.payback_bytes)} wins the start-up back (extrapolated)."]


def gaps(result: Breakeven) -> list[str]:
    """The sizes that were not compared. Only consecutive sizes are joined into a range."""
    causes = {pair.size: "" for pair in result.pairs} | {gap.size: _cause(gap) for gap in result.gaps}
    return [
        f"Not compared {labels.sizes(list(sizes))}: {cause}."
        for cause, sizes in groupby(sorted(causes), causes.__getitem__)
        if cause
    ]


def cpu_wins(result: Breakeven) -> list[str]:
    winners: dict[str, list[str]] = {}
    for pair in result.cpu_wins:
        winners.setdefault(labels.variant(pair.cpu.variant, [pair.cpu]), []).append(units.size(pair.size))
    parts = [f"{winner} at {', '.join(sizes)}" for winner, sizes in winners.items()]
    return [f"But the GPU loses to {'; '.join(parts)}."] if parts else []


def _cause(gap: Gap) -> str:
    states = {
        side: _state(cell) for side, cell in (("CPU", gap.cpu), ("GPU", gap.gpu)) if not is_ranked(cell)
    }
    if states.get("CPU") == states.get("GPU"):
        return f"both {states['CPU']}"
    return ", ".join(f"{side} {state}" for side, state in states.items())


def _state(cell: Cell | None) -> str:
    if cell is None:
        return "not run"
    return "too short for the clock" if cell.status == "ok" else cell.status
