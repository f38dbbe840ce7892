"""Set-up installs what is missing and nothing else."""

import pytest

HEADERS = ["benchmark/benchmark.h", "nlohmann/json.hpp", "CLI/CLI.hpp", "fmt/format.h", "gtest/gtest.h"]
HEADERS += ["gmock/gmock.h", "xxhash.h"]


@pytest.fixture
def machine(checkout):
    """A machine with everything but Highway, which apt-get supplies; the user is root."""
    for header in HEADERS:
        checkout.write(f"prefix/include/{header}")
    checkout.stub("c++", "grep -Eq '<(span|omp.h)>'")
    checkout.stub("cmake", "echo cmake version 3.25.1")
    checkout.stub("ninja")
    checkout.stub("python3")
    checkout.stub("id", "echo 0")
    checkout.stub("apt-get", "mkdir -p prefix/include/hwy && touch prefix/include/hwy/highway.h")
    return checkout


def set_up(machine):
    return machine.run("scripts/setup-packages.sh", "python", "build", CMAKE_PREFIX_PATH="prefix")


def test_nothing_missing_is_silent_and_leaves_apt_alone(machine):
    machine.write("prefix/include/hwy/highway.h")
    result = set_up(machine)
    assert (result.returncode, result.stderr, machine.calls("apt-get")) == (0, "", [])


def test_root_installs_only_the_missing_package_without_sudo(machine):
    result = set_up(machine)
    assert result.returncode == 0
    assert "missing packages: libhwy-dev\n" in result.stderr
    assert machine.calls("apt-get")[-1].endswith(" libhwy-dev")
    assert "--no-remove" in machine.calls("apt-get")[-1]
    assert not machine.calls("sudo")


def test_a_user_goes_through_sudo(machine):
    machine.stub("id", "echo 1000")
    machine.stub("sudo", 'shift; "$@"')
    assert set_up(machine).returncode == 0
    assert machine.calls("sudo")[-1].endswith(" libhwy-dev")


def test_without_root_it_prints_the_command(machine):
    machine.stub("id", "echo 1000")
    result = set_up(machine)
    assert result.returncode == 1
    assert "apt-get install --no-remove --no-install-recommends libhwy-dev\n" in result.stderr
    assert "environment.yml" in result.stderr
    assert not machine.calls("apt-get")


def test_an_old_tool_that_hides_the_installed_one_is_an_error(machine):
    machine.stub("cmake", "echo cmake version 3.22.1")
    result = set_up(machine)
    assert result.returncode == 1
    assert "too old or hidden by PATH, CXX or PYTHON: cmake" in result.stderr


@pytest.fixture
def project(checkout):
    """A checkout whose .venv is set up, by a Python that only pretends."""
    checkout.write("analysis/pyproject.toml", "one")
    checkout.stub(
        "python3",
        'if [ "$2" = venv ]; then mkdir -p .venv/bin; cp "$0" .venv/bin/python; touch .venv/bin/ruff; fi\n'
        '[ "$2" != pip ] || [ ! -e offline ]',
    )
    assert venv_steps(checkout) == ["venv", "pip"]
    return checkout


def venv_steps(checkout):
    checkout.log.write_text("")
    checkout.run("scripts/setup-venv.sh")
    return [call.split()[2] for call in checkout.calls("python3 -m")]


def test_a_current_venv_is_left_alone(project):
    project.write(".venv/bin/added-by-the-user")
    assert venv_steps(project) == []


def test_a_changed_project_is_installed_until_that_works(project):
    project.write("analysis/pyproject.toml", "two")
    offline = project.write("offline")
    assert venv_steps(project) == ["pip"]
    offline.unlink()
    assert venv_steps(project) == ["pip"]
    assert venv_steps(project) == []


@pytest.mark.parametrize("lost", ["python", "ruff"])
def test_a_broken_venv_is_made_anew(project, lost):
    (project.root / ".venv/bin" / lost).unlink()
    assert venv_steps(project) == ["venv", "pip"]


def test_a_moved_venv_is_made_anew(project):
    project.root = project.root.rename(project.root.with_name("moved"))
    assert venv_steps(project) == ["venv", "pip"]
