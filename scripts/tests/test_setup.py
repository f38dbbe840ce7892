"""Set-up installs what is missing and nothing else."""

import shutil

import pytest

HEADERS = ["benchmark/benchmark.h", "nlohmann/json.hpp", "CLI/CLI.hpp", "fmt/format.h", "gtest/gtest.h"]
HEADERS += ["gmock/gmock.h", "xxhash.h", "absl/container/flat_hash_map.h", "zlib.h", "hs/hs.h", "uthash.h"]
HEADERS += ["bzlib.h", "lzma.h", "zstd.h", "utf8proc.h"]


@pytest.fixture
def machine(checkout):
    """A machine with everything but Highway, which apt-get supplies; the user is root."""
    for header in HEADERS:
        checkout.write(f"prefix/include/{header}")
    checkout.stub("c++", "grep -Eq '<(span|omp.h)>'")
    checkout.stub("cmake", "echo cmake version 3.25.1")
    checkout.stub("ninja")
    checkout.stub("ccache")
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


def offer(machine, architecture="x86_64", refused="nothing"):
    """Take Hyperscan away too. apt-get supplies what it is asked for, or nothing if one is refused."""
    (machine.root / "prefix/include/hs/hs.h").unlink()
    machine.stub("uname", f"echo {architecture}")
    machine.stub(
        "apt-get",
        f'case "$*" in *{refused}*) exit 100 ;; esac\n'
        'case "$*" in *libhwy-dev*) mkdir -p prefix/include/hwy; touch prefix/include/hwy/highway.h ;; esac\n'
        'case "$*" in *scan-dev*) touch prefix/include/hs/hs.h ;; esac',
    )


def installs(machine):
    """The packages of each attempt."""
    return [call.split("Timeout=120 ")[1] for call in machine.calls("apt-get install")]


def assert_settled(machine):
    machine.log.write_text("")
    result = set_up(machine)
    assert (result.returncode, result.stderr) == (0, "")
    assert machine.calls("apt-get") + machine.calls("sudo") == []


@pytest.mark.parametrize(
    ("architecture", "packages"),
    [("x86_64", ["libhyperscan-dev"]), ("aarch64", ["libvectorscan-dev"]), ("riscv64", [])],
)
def test_hyperscan_suits_the_architecture_and_follows_the_required(machine, architecture, packages):
    offer(machine, architecture)
    result = set_up(machine)
    assert result.returncode == 0
    assert "going on without" not in result.stderr
    assert installs(machine) == ["libhwy-dev", *packages]
    assert_settled(machine)


@pytest.mark.parametrize(
    ("header", "package", "status"),
    [
        ("absl/container/flat_hash_map.h", "libabsl-dev", 1),
        ("zlib.h", "zlib1g-dev", 1),
        ("uthash.h", "uthash-dev", 0),
    ],
)
def test_abseil_and_zlib_are_required_and_uthash_is_not(machine, header, package, status):
    machine.write("prefix/include/hwy/highway.h")
    (machine.root / "prefix/include" / header).unlink()
    assert set_up(machine).returncode == status
    assert installs(machine) == [package]


def test_apt_may_ask_no_question(machine):
    machine.stub("apt-get", '[ "$1" != install ] || echo "frontend $DEBIAN_FRONTEND" >&2')
    assert "frontend noninteractive" in set_up(machine).stderr


def test_a_refused_optional_package_stops_nothing_and_is_tried_once(machine):
    offer(machine, refused="libhyperscan-dev")
    result = set_up(machine)
    assert result.returncode == 0
    assert (machine.root / "prefix/include/hwy/highway.h").exists()
    assert "without libhyperscan-dev (optional). To try again, delete .cache/skipped-pack" in result.stderr
    assert_settled(machine)
    (machine.root / ".cache/skipped-packages").unlink()
    set_up(machine)
    assert installs(machine) == ["libhyperscan-dev"]


def test_a_refused_optional_package_does_not_stop_another(machine):
    offer(machine, refused="ninja-build")
    (machine.bin / "ninja").unlink()
    for tool in ("bash", "env", "dirname", "grep", "mkdir", "touch", "true"):
        (machine.bin / tool).symlink_to(shutil.which(tool))
    result = machine.run(
        "scripts/setup-packages.sh", "build", CMAKE_PREFIX_PATH="prefix", PATH=str(machine.bin)
    )
    assert result.returncode == 0
    assert "going on without ninja-build (optional)" in result.stderr
    assert (machine.root / "prefix/include/hs/hs.h").exists()


@pytest.mark.parametrize(("program", "body"), [("id", "echo 1000"), ("apt-get", "")], ids=["user", "hidden"])
def test_without_root_or_with_a_hidden_header_it_says_so_once(machine, program, body):
    offer(machine)
    machine.write("prefix/include/hwy/highway.h")
    machine.stub(program, body)
    result = set_up(machine)
    assert result.returncode == 0
    assert "going on without libhyperscan-dev" in result.stderr
    assert_settled(machine)


def test_a_refused_required_package_is_always_an_error(machine):
    offer(machine, refused="libhwy-dev")
    for _ in range(2):
        result = set_up(machine)
        assert result.returncode == 1
        assert "optional: libhyperscan-dev" in result.stderr
    assert installs(machine) == ["libhwy-dev"] * 2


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


def test_tex_is_installed_only_where_a_part_of_it_is_missing(machine):
    machine.stub("pdflatex")
    machine.stub("kpsewhich", '[ "$1" != lmodern.sty ] || [ -f fonts ]')
    machine.stub("apt-get", '[ "$1" != install ] || touch fonts')
    for _ in range(2):
        assert machine.run("scripts/setup-packages.sh", "tex").returncode == 0
        (install,) = (call for call in machine.calls("apt-get") if " install " in call)
        assert install.endswith(" lmodern") and "texlive" not in install


def test_without_root_the_command_for_tex_is_printed(machine):
    machine.stub("kpsewhich", "exit 1")
    machine.stub("id", "echo 1000")
    result = machine.run("scripts/setup-packages.sh", "tex")
    assert result.returncode == 1 and result.stderr.endswith(" texlive-latex-recommended lmodern\n")
