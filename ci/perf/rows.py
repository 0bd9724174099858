"""Reads a file of rows. docs/profiling.md says what their fields mean."""

import difflib
import math
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools import CannotCheck, read_file

LOADING_STAGES = ("load", "bake")


@dataclass(frozen=True)
class Workload:
    """A row for one of Billow's own benchmarks."""

    name: str
    count: int
    counted: int = 0
    vector_floor: float = 0
    rival: str = "billow_scalar"
    time_floor: float = 0
    avx512_floor: float = 0
    instructions: int = 0

    def counted_name(self, engine: str) -> str:
        return f"{self.name}/{engine}/{self.counted or self.count}"

    def timed_name(self, engine: str) -> str:
        return f"{engine if '/' in engine else f'{self.name}/{engine}'}/{self.count}"


@dataclass(frozen=True)
class Asset:
    """A row for a user's file."""

    name: str
    file: Path
    count: int
    chunk: int = 0
    stages: list[str] = field(default_factory=list)
    baked_bytes: int = 0
    instructions: int | dict[str, int] = 0

    def flags(self, counts: list[int]) -> list[str]:
        chunk = [f"--chunk={self.chunk}"] if self.chunk else []
        return [f"--file={self.file}", f"--entities={','.join(map(str, counts))}", *chunk]

    def own_name(self, benchmark: str) -> str:
        """billow_bench names a benchmark for the file, and the gate for the row."""
        return f"file/{self.name}-{benchmark.rpartition('-')[2]}"

    def budget(self, stage: str) -> int:
        if isinstance(self.instructions, dict):
            return self.instructions.get(stage, 0)
        return 0 if stage in LOADING_STAGES else self.instructions

    def named_stages(self) -> set[str]:
        return {*self.stages, *(self.instructions if isinstance(self.instructions, dict) else ())}


def stage_of(benchmark: str) -> str:
    return benchmark.rpartition("-")[2].partition("/")[0]


@dataclass(frozen=True)
class Rows:
    path: Path
    workloads: list[Workload]
    assets: list[Asset]


def is_whole(value: Any) -> bool:
    return type(value) is int and value > 0


def is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


WHOLE = (is_whole, "a whole number above 0")
RATIO = (lambda value: type(value) in (int, float) and 0 <= value < math.inf, "a number, and not negative")
TEXT = (is_text, "a text in quotes")
WORKLOAD_FIELDS = {"count": WHOLE, "counted": WHOLE, "vector_floor": RATIO, "rival": TEXT, "time_floor": RATIO,
                   "avx512_floor": RATIO, "instructions": WHOLE}
ASSET_FIELDS = {
    "file": TEXT, "count": WHOLE, "chunk": WHOLE, "baked_bytes": WHOLE,
    "stages": (lambda value: isinstance(value, list) and value and all(map(is_text, value)), "a list of stages"),
    "instructions": (lambda value: all(map(is_whole, value.values() if isinstance(value, dict) else [value])),
                     "a whole number above 0, or a table with one for each stage"),
}


def read_row(path: Path, name: str, fields: Any) -> Workload | Asset:
    def refusal(reason: str) -> CannotCheck:
        return CannotCheck(f'{path}: row "{name}": {reason}')

    if not isinstance(fields, dict):
        raise refusal("it must be a table of fields")
    if "file" not in fields and "/" not in name:
        raise refusal("it needs a file, or the name of one of Billow's workloads, as sample/eased8")
    if "file" in fields and "/" in name:
        raise refusal("the name of a row with a file cannot hold a slash")
    rules = ASSET_FIELDS if "file" in fields else WORKLOAD_FIELDS
    for key, value in fields.items():
        if key not in rules:
            raise refusal(f"there is no field {key}; there are {', '.join(rules)}")
        is_valid, rule = rules[key]
        if not is_valid(value):
            raise refusal(f"{key} is {value!r}, and must be {rule}")
    if "count" not in fields:
        raise refusal("it needs a count")
    if "file" not in fields:
        return Workload(name, **fields)
    asset = Asset(name, **fields | {"file": path.parent / fields["file"]})
    if not asset.file.is_file():
        raise refusal(f"there is no file {asset.file}")
    if asset.stages and (left_out := asset.named_stages() - set(asset.stages)):
        raise refusal(f"{min(left_out)} has a budget, but is not among the stages")
    return asset


def read(path: Path) -> Rows:
    rows = [read_row(path, name, fields) for name, fields in read_file(path, tomllib.loads).items()]
    if not rows:
        raise CannotCheck(f"{path} has no rows")
    return Rows(path, [row for row in rows if isinstance(row, Workload)], [r for r in rows if isinstance(r, Asset)])


def check_names(rows: Rows, benchmarks: list[str]) -> None:
    """Refuses a row that asks for a benchmark that billow_bench lacks."""
    workloads = {name.rsplit("/", 2)[0] for name in benchmarks}
    for row in rows.workloads:
        engines = [row.rival] * bool(row.time_floor) + ["billow"] * bool(row.time_floor or row.avx512_floor)
        lacking = [row.name] if row.name not in workloads else [*set(map(row.timed_name, engines)) - set(benchmarks)]
        if lacking:
            near = "".join(f"; the nearest is {name}" for name in difflib.get_close_matches(lacking[0], benchmarks, 1))
            raise CannotCheck(f'{rows.path}: row "{row.name}": billow_bench has no {lacking[0]}{near}')
