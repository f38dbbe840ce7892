"""The figure of stored profiles."""

import json

import pytest
import synthetic
from legibility import assert_legible, texts

from tally_report import figures
from tally_report.analysis import study
from tally_report.errors import InputError, NothingToDrawError
from tally_report.results import profiles as stored_profiles
from tally_report.results.filters import Filter


def run_with(folder, profiles):
    document = synthetic.full()
    synthetic.write(folder, document)
    if profiles is not None:
        (folder / "profiles").mkdir()
        stored = {"context": document["context"], "profiles": profiles}
        (folder / f"profiles/{document['context']['problem']}.json").write_text(json.dumps(stored))
    return study.load([folder])[0].runs[0]


def profile(variant, limit, **kernel):
    kernels = [{"name": "a", "traffic": 1.5, **kernel}, {"name": "b", "traffic": 0.5, "l2_use": 0.99}]
    return synthetic.measured(variant) | {"limit": limit, "kernels": kernels}


def test_a_row_has_the_longest_kernels_counters_and_all_kernels_traffic(tmp_path):
    profiles = [
        profile("global_atomics", "atomics", atomic_use=0.84),
        profile("shared_fixed_point", "memory"),
    ]
    figure = figures.draw("limits", run_with(tmp_path, profiles), {})
    assert_legible(figure)
    shown = texts(figure)
    assert "84%" in shown and "2.0\N{MULTIPLICATION SIGN}" in shown and "99%" not in shown


def test_the_box_for_instructions_holds_the_busiest_unit(tmp_path):
    run = run_with(tmp_path, [profile("global_atomics", "instructions", issue_use=0.56, integer_use=0.91)])
    (axes,) = figures.draw("limits", run, {}).axes
    assert [text.get_text() for text in axes.texts if text.get_bbox_patch()] == ["91%"]


def test_a_rival_is_shown_once_at_its_largest_size(tmp_path):
    profiles = [profile("global_atomics", "atomics") | {"size": size} for size in (2**24, 2**30, 2**20)]
    profiles += [profile("shared_fixed_point", "memory") | {"dataset": name} for name in ("uniform", "zipf")]
    shown = stored_profiles.load(run_with(tmp_path, profiles)).counted
    assert [(each.champion, each.size) for each in shown] == [(True, 2**30), (True, 2**30), (False, 2**30)]


def test_a_variant_that_the_run_did_not_time_is_shown_unless_a_filter_is_given(tmp_path):
    atomics = profile("global_atomics", "atomics")
    run = run_with(tmp_path, [atomics, atomics | {"variant": "untimed"}])
    assert "untimed" in " ".join(texts(figures.draw("limits", run, {})))
    chosen = Filter(variant=["global_atomics"]).keep(run)
    assert "untimed" not in " ".join(texts(figures.draw("limits", chosen, {})))


def test_no_profiles_are_a_note_and_damaged_ones_an_error(tmp_path):
    with pytest.raises(NothingToDrawError, match="tally profile"):
        figures.draw("limits", run_with(tmp_path / "a", None), {})
    with pytest.raises(InputError, match=r"profiles\[0\]"):
        run_with(tmp_path / "b", [{"variant": 3}])
