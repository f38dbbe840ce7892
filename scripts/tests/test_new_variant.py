"""`make new-variant` writes one file, or says why not and writes none."""

import pytest


@pytest.fixture
def tree(checkout):
    for name in ("contract.hpp", "serial.cpp", "templates/cpu.cpp", "templates/cuda.cu"):
        checkout.write(f"variants/sums/{name}", f"// {name}\n")
    checkout.write("variants/bare/contract.hpp")
    return checkout


def new_variant(tree, **changed):
    settings = {"PROBLEM": "sums", "NAME": "mine", "BACKEND": "cpu"} | changed
    before = set(tree.root.rglob("*"))
    result = tree.run("make", "new-variant", *(f"{key}={value}" for key, value in settings.items()))
    return result, set(tree.root.rglob("*")) - before


@pytest.mark.parametrize(("backend", "extension"), [("cpu", "cpp"), ("cuda", "cu")])
def test_it_writes_the_back_end_s_template_and_nothing_else(tree, backend, extension):
    result, written = new_variant(tree, BACKEND=backend)
    path = tree.root / f"variants/sums/mine.{extension}"
    assert (result.returncode, written) == (0, {path})
    assert path.read_text() == f"// templates/{backend}.{extension}\n"
    assert "--variant mine --variant champion" in result.stdout


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"NAME": ""}, "make new-variant PROBLEM=p NAME=n"),
        *(({"NAME": name}, "lower-case letters") for name in ("Mine", "2x", "../x", 'a "b', "é", "n" * 41)),
        ({"NAME": "champion"}, "takes it for a role"),
        ({"NAME": "serial"}, "variants/sums/serial.cpp exists"),
        ({"NAME": "serial", "BACKEND": "cuda"}, "variants/sums/serial.cpp exists"),
        ({"PROBLEM": "sum"}, "unknown problem 'sum'; known: bare, sums"),
        ({"PROBLEM": "bare"}, "variants/bare/templates/cpu.cpp"),
        ({"BACKEND": "gpu"}, "it is cpu or cuda"),
    ],
)
def test_it_refuses(tree, changed, message):
    result, written = new_variant(tree, **changed)
    assert result.returncode != 0 and not written
    assert message in result.stderr
    assert (tree.root / "variants/sums/serial.cpp").read_text() == "// serial.cpp\n"
