"""Describes a break-even result in words, claiming no more than was measured."""

from itertools import groupby

from tally_report.breakeven import Breakeven, Lead
from tally_report.results import Cell, group, is_ranked, labels
from tally_report.text import prose, units


def headline(result: Breakeven) -> str:
    if not result.pairs:
        return "No size could be compared"
    if len(result.pairs) == 1:
        (pair,) = result.pairs
        return f"{prose.capital(pair.lead)} at {units.size(pair.size)}, the one size compared"
    compared = " to ".join(units.size(result.pairs[end].size) for end in (0, -1))
    won = [labels.sizes(sizes) for lead, sizes in result.lead_ranges if lead is Lead.GPU]
    if not won:
        return f"GPU never leads, {compared}"
    if len(result.lead_ranges) == 1:
        return f"GPU always leads, {compared}"
    if result.leads_from is None:
        return f"GPU leads only {' and '.join(won)}"
    if result.crossing is None:
        return f"GPU leads {won[-1]}"
    return "GPU overtakes between {} and {}".format(*map(units.size, result.crossing))


def leads(result: Breakeven) -> list[str]:
    """Who leads where, if that changes, and the speed-up at the largest size."""
    if not result.pairs:
        return []
    sentences = []
    if len(result.lead_ranges) > 1 or result.pairs[0].lead is Lead.TIE:
        parts = (f"{lead} {labels.sizes(sizes)}" for lead, sizes in result.lead_ranges)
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
    causes = {pair.size: "" for pair in result.pairs}
    causes |= {size: _cause(*cells) for size, cells in result.gaps.items()}
    return [
        f"Not compared {labels.sizes(list(sizes))}: {cause}."
        for cause, sizes in groupby(sorted(causes), causes.__getitem__)
        if cause
    ]


def cpu_wins(result: Breakeven) -> list[str]:
    winners = group(result.cpu_wins, lambda pair: labels.variant(pair.cpu.variant, [pair.cpu]))
    parts = [f"{name} at {', '.join(units.size(pair.size) for pair in won)}" for name, won in winners.items()]
    return [f"But the GPU loses to {'; '.join(parts)}."] if parts else []


def _cause(cpu: Cell | None, gpu: Cell | None) -> str:
    sides = {"CPU": cpu, "GPU": gpu}
    states = {side: labels.short_status(cell) for side, cell in sides.items() if not is_ranked(cell)}
    if states.get("CPU") == states.get("GPU"):
        return f"both {states['CPU']}"
    return ", ".join(f"{side} {state}" for side, state in states.items())
