"""What a build does on some rows, in figures that are the same on every run. A baseline is a file of them."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import builds
import kernels
import measure
from builds import Build
from kernels import Kernel
from rows import Asset, Rows, stage_of
from tools import CannotCheck, read_file

# Callgrind's runs, each the benchmarks of one process, with the row whose file they read.
Plan = list[tuple[list[str], Asset | None]]

KERNEL = "kernel "


@dataclass
class Counts:
    toolchain: str
    instructions: dict[str, int] = field(default_factory=dict)  # Of each benchmark's frame, and of each kernel.
    baked_bytes: dict[str, int] = field(default_factory=dict)  # Of each row with a file.
    functions: dict[str, dict[str, int]] = field(default_factory=dict)  # The main parts of each frame.
    billow: str = ""  # The commit, where the baseline is kept in another repository.

    def frames(self) -> set[str]:
        return {name for name in self.instructions if not name.startswith(KERNEL)}


@dataclass(frozen=True)
class Counted:
    counts: Counts
    frames: dict[str, measure.Frame]  # Whole, and with those of the scalar backend.
    backend: str
    kernels: list[Kernel]


def stage_benchmarks(build: Build, rows: Rows, asset: Asset) -> list[str]:
    try:
        listed = measure.benchmarks(build.bench, asset.flags([asset.count]))
    except CannotCheck as error:
        raise CannotCheck(f'{rows.path}: row "{asset.name}": {error}') from error
    names = {stage_of(name): name for name in listed if name.endswith(f"/billow/{asset.count}")}
    if unknown := asset.named_stages() - names.keys():
        raise CannotCheck(f'{rows.path}: row "{asset.name}": {asset.file} has no stage {min(unknown)}; '
                          f"it has {', '.join(names)}")
    return [name for stage, name in names.items() if stage in asset.stages or not asset.stages]


def plan(build: Build, rows: Rows, with_scalar: bool = True) -> Plan:
    """The runs do not depend on the cores, since a count depends a little on what the process did before."""
    engines = ["billow_scalar"] * with_scalar + ["billow_sse2"] * (builds.counted_backend() == "avx2")
    runs = [[row.counted_name(engine) for row in rows.workloads if row.vector_floor] for engine in engines]
    runs.append([row.counted_name("billow") for row in rows.workloads])
    own: Plan = [(names, None) for names in runs if names]
    return own + [(stage_benchmarks(build, rows, asset), asset) for asset in rows.assets]


def frame_names(runs: Plan) -> set[str]:
    return {asset.own_name(name) if asset else name
            for names, asset in runs for name in names if "/billow_scalar/" not in name}


def baked_bytes(build: Build, asset: Asset, benchmark: str) -> int:
    results = measure.times(build.bench, measure.any_of([benchmark]), 1, 0.001, asset.flags([asset.count]))
    return int(results.benchmarks[0]["baked_bytes"])


def count(build: Build, runs: Plan) -> Counted:
    tier = kernels.of_tier(build.folder, "avx2" if builds.counted_backend() == "avx2" else "v128")
    with ThreadPoolExecutor(max_workers=4) as pool:
        done = [pool.submit(measure.count_frames, build.bench, names, tier, asset.flags([asset.count]) if asset else [])
                for names, asset in runs]
    counts, frames = Counts(build.toolchain()), {}
    totals: Counter[str] = Counter()
    for (names, asset), run in zip(runs, done):
        for name, frame in run.result()[1].items():
            name = asset.own_name(name) if asset else name
            frames[name] = frame
            if "/billow_scalar/" in name:
                continue
            counts.instructions[name] = frame.instructions
            counts.functions[name] = {function: cost for function, cost in frame.functions.most_common()
                                      if cost * 200 >= frame.instructions}
            totals += frame.functions
        if asset:
            counts.baked_bytes[f"file/{asset.name}"] = baked_bytes(build, asset, names[-1])
    # A small kernel hardly moves the total of any frame, so each has a count of its own, over all rows.
    ran = sorted({kernel.name for kernel in tier} & totals.keys())
    counts.instructions = dict(sorted(counts.instructions.items())) | {KERNEL + name: totals[name] for name in ran}
    return Counted(counts, frames, done[0].result()[0], tier)


def write(counts: Counts, path: Path) -> None:
    """A line for each figure, or for each frame's functions, so that a change reads well."""
    def table(value: str | dict[str, object]) -> str:
        if isinstance(value, str):
            return json.dumps(value)
        return "{\n" + ",\n".join(f"    {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items()) + "\n  }"

    members = (f'  "{name}": {table(value)}' for name, value in vars(counts).items() if value)
    path.write_text("{\n" + ",\n".join(members) + "\n}\n")


def read(path: Path) -> Counts:
    if not path.exists():
        raise CannotCheck(f"there is no baseline {path}: record one with --rewrite-baseline")
    try:
        counts = Counts(**read_file(path))
        tables = [counts.instructions, counts.baked_bytes, *counts.functions.values()]
        wrong = [name for table in tables for name, figure in table.items() if type(figure) is not int or figure <= 0]
    except (TypeError, AttributeError) as error:
        raise CannotCheck(f"{path} is not a baseline of the gate") from error
    if wrong:
        raise CannotCheck(f"{path}: the figure for {wrong[0]} is not a whole number above 0")
    return counts
