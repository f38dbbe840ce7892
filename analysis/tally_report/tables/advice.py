"""The folk advice with its verdicts, and every trial behind them."""

from collections.abc import Sequence

from tally_report.advice import judgement, rules
from tally_report.advice.judgement import Judgement, Verdict
from tally_report.advice.trials import Trial
from tally_report.analysis import speedup
from tally_report.tables import table
from tally_report.tables.table import Column, Entry, Table
from tally_report.text import prose

ERA = (
    "The claims were made for GPUs of about 2007 to 2012, so a verdict says what holds on this machine, "
    "not who was wrong."
)


def claims(judgements: Sequence[Judgement]) -> Table:
    def row(each: Judgement) -> list[Entry | str]:
        claim = each.claim
        verdict = " ".join([f"{prose.capital(each.headline)}.", *each.details])
        return [
            table.number(each.number, str),
            claim.text,
            claim.evidence,
            claim.compared + (f", at {each.sizes}" if each.sizes else ""),
            each.measured or "none",
            claim.rule.words,
            Entry(verdict, state=each.verdict.replace(" ", "-"), lead=prose.capital(each.verdict)),
        ]

    return table.make(
        "advice",
        "Folk advice",
        f"{ERA} A ratio is one of speeds, unless its cells say otherwise. {rules.EXPLANATION}",
        [
            Column("#", numeric=True, weight=0.38),
            Column("Claim", weight=2.3),
            Column("Standing then", weight=1.7),
            Column("Cells", weight=2.2),
            Column("Ratio"),
            Column("Holds if", weight=0.95),
            Column("Verdict", weight=2.3),
        ],
        map(row, judgements),
    )


def trials(judgements: Sequence[Judgement]) -> Table:
    def row(each: Judgement, trial: Trial, aside: str = "") -> list[Entry | str]:
        ratio, outcome = trial.ratio, each.outcome(trial)
        ends = (ratio.value, ratio.low, ratio.high) if ratio else (None,) * 3
        words = "aside" if aside and ratio else str(outcome)
        if words == Verdict.NOT_MEASURED or trial.refutes:
            words += f" ({trial.why_missing or 'too noisy'})"
        return [
            table.number(each.number, str),
            aside or judgement.case(trial),
            *(table.number(end, judgement.ratio) for end in ends),
            Entry(words, state="" if aside else outcome.replace(" ", "-")),
            "; ".join(cell.name for cell in trial.cells),
        ]

    rows = []
    for each in judgements:
        rows += [row(each, trial) for trial in each.trials]
        rows += [row(each, trial, each.claim.aside[0]) for trial in each.asides if each.claim.aside]
    return table.make(
        "trials",
        "The trials behind the advice",
        "Low and high are the least and the most that the medians' 95% intervals allow. "
        f"{speedup.WITHOUT_ROUNDS} An aside bears on its claim but does not decide it.",
        [
            Column("#", numeric=True, weight=0.55),
            Column("Case", weight=2),
            *(Column(heading, numeric=True, weight=1.55) for heading in ("Ratio", "Low", "High")),
            Column("Outcome", weight=1.4),
            Column("Cells", weight=7),
        ],
        rows,
    )
