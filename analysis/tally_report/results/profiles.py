"""The profiles that `tally profile` stored beside a run. docs/profiling.md has their keys."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tally_report.results import Amount, Count, Run, StoredSettings, documents, group, labels
from tally_report.text import units

Share = Annotated[float, Meta(ge=0, le=10)]  # Counters from separate passes can add up to over 1.


class Kernel(Struct, frozen=True):
    """Without counters, it has only a name."""

    name: str
    time_share: Share = 0
    traffic: Amount = 0
    memory_use: Share = 0
    l2_use: Share = 0
    atomic_use: Share = 0
    l1_use: Share = 0
    bank_conflicts: Share = 0
    issue_use: Share = 0
    integer_use: Share = 0
    double_use: Share = 0
    occupancy: Share = 0

    @property
    def instruction_use(self) -> float:
        return max(self.issue_use, self.integer_use, self.double_use)


class Profile(Struct, frozen=True):
    variant: str
    backend: str
    champion: bool
    default_tuning: bool
    dataset: str
    params: StoredSettings
    size: Count
    bytes_per_second: Amount = 0
    kernels: tuple[Kernel, ...] = ()  # the longest first
    limit: str = ""
    sentence: str = ""


class Origin(Struct, frozen=True):
    source_hash: str


class Profiles(Struct, frozen=True):
    context: Origin
    profiles: tuple[Profile, ...]

    @property
    def counted(self) -> list[Profile]:
        """Those with hardware counters: the champion's, then one of each other variant, the fastest first."""
        found = [each for each in self.profiles if each.limit and each.kernels and each.default_tuning]
        largest = max((each.size for each in found if each.champion), default=0)
        # A champion's profile on a small input is there only to set a rival against.
        shown = [each for each in found if each.champion and each.size == largest]
        others = group((each for each in found if not each.champion), lambda each: each.variant)
        shown += [max(own, key=lambda each: each.size) for own in others.values()]
        return sorted(shown, key=lambda each: (not each.champion, -each.bytes_per_second))


def path_of(run: Run) -> Path:
    return run.path.parent / "profiles" / f"{run.problem}.json"


def load(run: Run) -> Profiles | None:
    if not (path := path_of(run)).exists():
        return None
    stored = documents.parse(documents.read_bytes(path), path)
    return documents.check(documents.escaped(stored, path), Profiles, path)


def case_of(profile: Profile, run: Run) -> str:
    """As `labels.case` does for a cell."""
    params = labels.unusual(profile.params, run.default_params)
    return f"{units.size(profile.size)} of {profile.dataset}" + (params and f", {params}")
