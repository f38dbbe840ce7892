""".ci/run fails whichever stage fails, and leaves none running."""

import re
import shutil
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
STAGES = ["set-up", "build", "more-set-up", "test", "lint", "portable", "paper", "fuzz"]
STAGES += ["instrumented", "sanitize"]


def prepare(checkout, cases=""):
    """With a make and a cmake that do nothing, but for the `cases` of their arguments."""
    shutil.copytree(ROOT / ".ci", checkout.root / ".ci")
    checkout.write("scripts/setup-packages.sh", "#!/bin/sh\n")
    for program in ("make", "cmake"):
        checkout.stub(program, f'case "$*" in {cases} esac')


def run_ci(checkout, cases=""):
    prepare(checkout, cases)
    return checkout.run(".ci/run")


def test_every_stage_runs_and_is_timed(checkout):
    result = run_ci(checkout)
    assert result.returncode == 0
    summary = result.stdout.split("The whole run took")[1]
    assert sorted(re.findall(r"^== (\S+) .*passed in \d+:\d\d$", summary, re.M)) == sorted(STAGES)
    assert "make test CMAKE_FLAGS=-DTALLY_WERROR=ON -DTALLY_CUDA=ON BASE=" in checkout.calls("make")


@pytest.mark.parametrize("stage", STAGES)
def test_a_failure_is_shown_and_fails_the_run(checkout, stage):
    patterns = {"set-up": "configure*", "build": "--build*", "more-set-up": "venv*", "lint": "*' lint '*"}
    pattern = (patterns | {"paper": "*paper"}).get(stage, f"{stage}*")
    result = run_ci(checkout, f"{pattern}) echo 'the cause'; exit 2 ;;")
    assert result.returncode == 2
    assert "the cause" in result.stdout and re.search(rf"^== {stage} .*FAILED", result.stdout, re.M)


def test_the_base_is_the_one_given_or_the_upstream_or_the_last_change(checkout):
    def bases(*words, **variables):
        checkout.log.write_text("")
        assert checkout.run(".ci/run", *words, **variables).returncode == 0
        found = dict(re.findall(r"(test|lint|portable|sanitize|fuzz) .*BASE=(.*)", checkout.log.read_text()))
        assert found["lint"] == found["portable"] == found["sanitize"] == found["fuzz"]
        return found["lint"], found["test"]

    prepare(checkout)
    first = checkout.commit()
    assert bases() == ("", "")
    checkout.run("git", "branch", "upstream")
    checkout.write("LICENSE", "changed")
    assert bases() == (first, first)
    second = checkout.commit()
    checkout.write("third")
    checkout.commit()
    checkout.write("untracked")
    assert bases() == (second, "")
    assert bases(BASE="upstream") == ("upstream", "upstream")
    checkout.run("git", "branch", "--set-upstream-to", "upstream")
    assert bases() == (first, first)
    assert bases("--all", BASE="upstream") == ("", "")


def test_a_failure_ends_the_stages_in_the_background(checkout):
    cases = "portable*) echo $$ >new; mv new pid; exec sleep 600 ;;"
    cases += " test*) until [ -f pid ]; do sleep 0.1; done; exit 2 ;;"
    assert run_ci(checkout, cases).returncode == 2
    command = Path(f"/proc/{(checkout.root / 'pid').read_text().strip()}/cmdline")
    for _ in range(600):
        try:
            if not command.read_bytes():
                return
        except OSError:
            return
        time.sleep(0.1)
    pytest.fail("it is still running")
