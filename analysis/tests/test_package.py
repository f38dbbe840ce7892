import ast
import re
from pathlib import Path

import tally_report

# Each may import only those before it.
ORDER = """
    errors text results output load selection sweeps breakeven payback verdicts analysis
    advice compare reproduce figures tables paper webpage commands cli __main__
""".split()  # noqa: SIM905
ROOT = Path(__file__).parents[2]
PACKAGE = Path(tally_report.__file__).parent


def test_imports_point_one_way():
    backwards = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = ORDER.index(path.relative_to(PACKAGE).with_suffix("").parts[0])
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("tally_report"):
                targets = {f"{node.module}.{alias.name}".split(".")[1] for alias in node.names}
                backwards += [(path, target) for target in targets if ORDER.index(target) > own]
    assert backwards == []


def test_the_python_examples_of_the_manual_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    breakeven, payback = re.findall(r"```python\n(.*?)```", (ROOT / "docs/figures.md").read_text(), re.DOTALL)
    for example, expected in ((breakeven, "pinned_ring shared_fixed_point"), (payback, "Payback(outcome=")):
        exec(example, {})
        assert expected in capsys.readouterr().out
