import synthetic
import synthetic_text

from tally_report.figures.palette import assign


def run_of(load, names):
    return load(
        synthetic.results([synthetic.measured("serial") | {"variant": name, "name": name} for name in names])
    )


def test_a_dozen_variants_differ_in_colour_and_in_marker_in_each_problem(load):
    problems = [["serial", "openmp", *(f"idea_{problem}_{i}" for i in range(10))] for problem in range(6)]
    palette = assign(run_of(load, names) for names in problems)
    for names in problems:
        assert len({palette[name].colour for name in names}) == 12
        assert len({palette[name].marker for name in names}) == 12


def test_a_crowd_still_gets_distinct_looks(load):
    assert len(set(assign([run_of(load, [f"idea_{i}" for i in range(60)])]).values())) == 60


def test_looks_depend_on_neither_order_nor_speed_nor_status(load):
    backwards = run_of(load, reversed(synthetic.VARIANTS))
    assert assign([load(synthetic.full())]) == assign([load(synthetic.cpu_only())]) == assign([backwards])


def test_every_variant_of_the_real_line_ups_has_a_colour_and_a_marker_of_its_own(load):
    runs = [load(synthetic.full()), *(load(synthetic_text.full(name)) for name in synthetic_text.PROBLEMS)]
    palette = assign(runs)
    assert max(len(run.variants) for run in runs) == 14
    for run in runs:
        looks = [palette[variant.name] for variant in run.variants]
        assert len({look.colour for look in looks}) == len({look.marker for look in looks}) == len(looks)
