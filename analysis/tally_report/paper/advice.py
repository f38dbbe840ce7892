"""The paragraphs of the advice: the verdicts on the folk claims, and what the results recommend."""

from collections.abc import Sequence

from tally_report.advice import judgement
from tally_report.advice.judgement import Judgement, Verdict
from tally_report.advice.trials import Comparison, Selector
from tally_report.analysis import answers
from tally_report.analysis.answers import Way
from tally_report.analysis.study import Study
from tally_report.results import feeds, labels
from tally_report.text import prose, units


def of(study: Study) -> dict[str, str]:
    judgements = judgement.judge(study)
    return {
        "tally": _counts(judgements),
        "holding": _named(judgements, Verdict.HOLDS, "What holds"),
        "failing": _named(judgements, Verdict.FAILS, "What fails"),
        "depending": _depending(judgements),
        "ring": _ring(study),
        "reading": _reading(study),
    }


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


def _named(judgements: Sequence[Judgement], verdict: Verdict, opening: str) -> str:
    same = [each for each in judgements if each.verdict is verdict]
    numbers = prose.listing(str(each.number) for each in same)
    return f"{opening}: {'claims' if len(same) > 1 else 'claim'} {numbers}." if same else ""


def _depending(judgements: Sequence[Judgement]) -> str:
    """Gives each claim's lowest and highest ratio, since a verdict alone does not say which way to choose."""
    sentences = []
    for each in judgements:
        if each.verdict is Verdict.DEPENDS and all(trial.ratio for trial in each.decided):
            trials = sorted((t.ratio.value, judgement.case(t)) for t in each.decided if t.ratio)
            low, high = (f"{judgement.ratio(value)} for {case}" for value, case in (trials[0], trials[-1]))
            sentences.append(f"Claim {each.number} {each.headline}: its ratio runs from {low} to {high}.")
    return " ".join(sentences)


def _ring(study: Study) -> str:
    every = (answers.find(run) for run in study.runs)
    found = [each for each in every if (ring := each.ranked(Way.RING)) and ring.feed == feeds.PINNED_RING]
    gains = [ratio.value for answer in found if (ratio := answer.ratio(Way.RING, Way.COPY))]
    if not gains:
        return "The pinned ring was not measured against a plain copy."
    text = f"The pinned ring runs at {prose.span(gains, units.times)} the speed of one plain copy"
    shares = [share for answer in found if (share := answer.ceiling_share(Way.RING))]
    return text + (
        f", and at {prose.span(shares, units.percent)} of the link's measured speed." if shares else "."
    )


def _reading(study: Study) -> str:
    parts = []
    for backend, processor in labels.PROCESSORS.items():
        for feed in ("file_mmap", "file_parallel"):
            comparison = Comparison(
                Selector(backend=backend, feed=feed), Selector(backend=backend, feed="file_blocks")
            )
            if gains := [t.ratio.value for run in study.runs if (t := comparison.once(run)).ratio]:
                parts.append(f"{prose.span(gains, units.times)} with {feed} on the {processor}")
    if not parts:
        return "The ways to read a file were not measured against each other."
    return f"Against small reads on one thread (file_blocks), the champions run at {prose.listing(parts)}."
