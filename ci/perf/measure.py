"""Runs billow_bench for times and for instruction counts."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

COUNTED_FUNCTION = "billow_bench_counted_frame"


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        errors = re.findall(r'"name": "([^"]*)"[^}]*"error_message": "([^"]*)"', done.stdout)
        details = "".join(f"{name}: {message}\n" for name, message in errors)
        sys.exit(f"{Path(command[0]).name} failed:\n{details or done.stderr}")
    return done.stdout


def times(bench: Path, pattern: str, repetitions: int, seconds: float) -> dict[str, list[float]]:
    """Each matching benchmark's CPU time in nanoseconds an item, from interleaved repetitions in one process."""
    report = output_of([
        str(bench),
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={repetitions}",
        f"--benchmark_min_time={seconds}",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_format=json",
    ])
    found = defaultdict(list)
    for run in json.loads(report)["benchmarks"]:
        if run["run_type"] == "iteration":
            found[run["name"]].append(run["per_item"] * 1e9)
    return dict(found)


@dataclass(frozen=True)
class Frame:
    instructions: int
    functions: Counter[str]  # The instructions of each, without its callees'.


def without_clone_suffix(symbol: str) -> str:
    return re.split(r"[.']", symbol)[0]


def read_frame(dump: str) -> Frame:
    total = re.search(r"^totals: (\d+)", dump, re.MULTILINE)
    own_costs = re.sub(r"^calls=.*\n.*\n", "", dump, flags=re.MULTILINE)
    functions: Counter[str] = Counter()
    for section in own_costs.split("\nfn=")[1:]:
        costs = re.findall(r"^[-+*\d]\S* (\d+)$", section, re.MULTILINE)
        functions[without_clone_suffix(section.partition("\n")[0])] += sum(map(int, costs))
    return Frame(int(total[1]) if total else 0, functions)


def count_frames(bench: Path, names: list[str]) -> tuple[str, dict[str, Frame]]:
    """The backend that was chosen, and one frame of each benchmark under callgrind."""
    with tempfile.TemporaryDirectory() as folder:
        backend = output_of([
            "valgrind",
            "--tool=callgrind",
            f"--callgrind-out-file={folder}/frame",
            "--compress-strings=no",
            f"--toggle-collect={COUNTED_FUNCTION}",
            f"--dump-after={COUNTED_FUNCTION}",
            str(bench),
            f"--count_frames={','.join(names)}",
        ])
        dumps = (Path(folder, f"frame.{number + 1}").read_text() for number in range(len(names)))
        return backend.strip(), dict(zip(names, map(read_frame, dumps)))


def kernels(objects: Path) -> set[str]:
    """The functions that the kernel tables in a folder of object files could point to."""
    listing = output_of(["objdump", "--syms", *map(str, sorted(objects.rglob("*.o")))])
    return {without_clone_suffix(name) for name in re.findall(r" F \.text\t\S+ (?:\.hidden )?(\S+)", listing)}
