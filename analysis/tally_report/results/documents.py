"""Parses and checks a results file or a journal. Every error names the file and the field."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from tally_report.errors import InputError, os_errors
from tally_report.results import OUR_COMMAND, Context, Json, Measured, Run, Unmeasured, group, older
from tally_report.results.folders import JOURNAL, PEERS
from tally_report.text.terminal import without_controls

SCHEMA_VERSION = 1
MAX_DEPTH = 64

Checked = TypeVar("Checked")
_Setting = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)] | str


class _Version(Struct):
    schema_version: Annotated[int, Meta(ge=1)]


class _Head(Struct):
    context: _Version


class _Body(Struct):
    context: Context
    benchmarks: list[Measured]
    unmeasured: list[Unmeasured]


def read(path: Path, *, any_name: bool = False) -> Run:
    """Takes a results file or journal that is named after its problem, or with `any_name` any results."""
    data = read_bytes(path)
    stored = _parse_journal(data, path) if path.name.endswith(JOURNAL) and not any_name else parse(data, path)
    safe = escaped(stored, path)
    # The version comes first, since a newer format may fail any other check.
    if (version := check(safe, _Head, path).context.schema_version) > SCHEMA_VERSION:
        newer = f"{version} is newer than version {SCHEMA_VERSION}"
        raise InputError(f"{path}: context.schema_version: {newer}; update tally-report")
    body = check(safe, _Body, path)
    if not any_name:
        _check_name(stored["context"], path)
    _check_unique(body, path)
    of_peers = bool(stored["context"].get("peers")) or path.name.endswith(PEERS)
    cells = tuple(
        msgspec.structs.replace(
            cell,
            peer=cell.peer and cell.variant_name != OUR_COMMAND,  # It runs with the peers, but is ours.
            language="python" if of_peers else cell.language,
            separate_runner=of_peers,
        )
        for cell in body.benchmarks + body.unmeasured
    )
    return older.with_tick(Run(**msgspec.structs.asdict(body.context), path=path, cells=cells, stored=stored))


def read_bytes(path: Path) -> bytes:
    with os_errors(path, "read the file"):
        return path.read_bytes()


def parse(data: bytes, path: Path) -> Any:
    """Python's parser, unlike msgspec's, accepts the lone surrogates that a file's name may hold."""
    try:
        return json.loads(data)
    except RecursionError as error:
        raise InputError(f"{path}: JSON nested more than {MAX_DEPTH} deep") from error
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error


def check(value: object, kind: type[Checked], path: Path, field: str = "") -> Checked:
    """Converts parsed JSON to `kind`. `field` is the value's place in the file."""
    try:
        return msgspec.convert(value, kind, dec_hook=_convert_settings)
    except msgspec.ValidationError as error:
        complaint, _, inner = str(error).removesuffix("`").partition(" - at `$")
        where = (field + inner).removeprefix(".") or "top level"
        raise InputError(f"{path}: {where}: {complaint if inner else error}") from error


def results_text(context: Json, lists: Mapping[str, Sequence[object]], source: object) -> str:
    """A results file in the layout that `tally bench` writes. `source` says in an error where it is from."""
    try:
        members = [f'"context": {json.dumps(context, indent=2, allow_nan=False)}']
        for key, rows in lists.items():
            lines = (f"\n{json.dumps(row, separators=(',', ':'), allow_nan=False)}" for row in rows)
            members.append(f'"{key}": [{",".join(lines)}\n]')
    except ValueError as error:
        raise InputError(f"{source} holds a number that is not finite") from error
    return "{\n" + ",\n".join(members) + "\n}\n"


def list_of(row: Json) -> str:
    """The list of a results file that the row belongs in."""
    return "benchmarks" if row.get("status") in ("ok", "inaccurate") else "unmeasured"


def _parse_journal(data: bytes, path: Path) -> Json:
    # A last line without a newline was cut off by a kill, or is still being written.
    lines = [parse(line, path) for line in data.split(b"\n")[:-1]]
    if not lines:
        raise InputError(f"{path}: it has no first line")
    check(lines, list[Json], path, "lines")
    rows = [line for line in lines[1:] if "round" not in line]  # A round is part of an unfinished cell.
    return {"benchmarks": [], "unmeasured": [], **lines[0], **group(rows, list_of)}


def escaped(value: object, path: Path, depth: int = 0) -> object:
    """A copy of parsed JSON with the control characters of every string escaped."""
    if depth > MAX_DEPTH:
        raise InputError(f"{path}: JSON nested more than {MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {without_controls(key): escaped(each, path, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [escaped(each, path, depth + 1) for each in value]
    return without_controls(value) if isinstance(value, str) else value


def _convert_settings(kind: type, value: object) -> object:
    """Checks one member at a time, since msgspec would not name the key."""
    if not isinstance(value, dict):
        raise TypeError("Expected `object`")
    for name, member in value.items():
        try:
            msgspec.convert(member, _Setting)
        except msgspec.ValidationError as error:
            raise ValueError(f"{name}: {error}") from error
    return kind(sorted(value.items()))


def _check_name(context: Json, path: Path) -> None:
    name = path.name.replace(JOURNAL, ".json")
    problem = name.removesuffix(PEERS) if name.endswith(PEERS) else Path(name).stem
    if context["problem"] != problem:
        raise InputError(f'{path}: context.problem: expected "{problem}", as the file is named')
    if context.get("peers") and not name.endswith(PEERS):
        raise InputError(f"{path}: context.peers: a run of peers must be named {problem}{PEERS}")


def _check_unique(body: _Body, path: Path) -> None:
    """If one cell has two rows, under one name or two, there is no telling which is right."""
    seen: dict[object, str] = {}
    for key, cells in (("benchmarks", body.benchmarks), ("unmeasured", body.unmeasured)):
        for index, cell in enumerate(cells):
            row = f"{key}[{index}]"
            for identity in (cell.name, (cell.place, cell.backend, cell.tuning, cell.threads)):
                if (first := seen.setdefault(identity, row)) != row:
                    raise InputError(f"{path}: {row}: {cell.name} is a duplicate of {first}; remove one")
