import pytest
import synthetic


@pytest.fixture
def run(tmp_path):
    for problem in ("binning", "other"):
        document = synthetic.troubled()
        synthetic.write(tmp_path / "run", document | {"context": document["context"] | {"problem": problem}})
    return tmp_path / "run"


def test_the_flags_choose_the_cells(run, tmp_path, report):
    out = tmp_path / "one.svg"
    report(
        "plot", "ranking", run, "--problem", "other", "--dataset", "const*", "--backend", "cpu", "--out", out
    )
    text = out.read_text()  # which has each label as a comment
    assert "other: variants" in text and "dataset constant" in text and "shared_private" not in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pie --out a.png", "there is no figure 'pie'; the figures are ranking, size"),
        ("overview --out a.jpg", "a.jpg: the name must end in one of .png, .svg, .pdf"),
        ("ranking --out a.png", "choose with --problem among binning, other"),
        ("ranking --out a.png --variant absent", "has no cell that the flags choose"),
        ("threads --out a.png --problem other", "threads cannot be drawn from these cells: it needs"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(words, message, run, tmp_path, report, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kind, *flags = words.split()
    assert message in report("plot", kind, run, *flags, code=2).err
    assert list(tmp_path.iterdir()) == [run]
