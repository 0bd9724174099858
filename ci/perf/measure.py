"""Runs billow_bench for times and for instruction counts."""

import json
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from kernels import Kernel, without_clone_suffix
from tools import output_of

COUNTED_FUNCTION = "billow_bench_counted_frame"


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
    functions: Counter[str]  # The instructions of each, without its callees'. A kernel's name has its area.


def read_frame(dump: str, kernels: list[Kernel]) -> Frame:
    total = re.search(r"^totals: (\d+)", dump, re.MULTILINE)
    own_costs = re.sub(r"^calls=.*\n.*\n", "", dump, flags=re.MULTILINE)
    functions: Counter[str] = Counter()
    for section in own_costs.split("\nfn=")[1:]:
        name = without_clone_suffix(section.partition("\n")[0])
        namesakes = [kernel for kernel in kernels if kernel.name.endswith(f"/{name}")]
        for address, cost in re.findall(r"^(0x\w+) (\d+)$", section, re.MULTILINE):
            holders = (kernel.name for kernel in namesakes if 0 <= int(address, 16) - kernel.address < kernel.size)
            functions[next(holders, name)] += int(cost)
    return Frame(int(total[1]) if total else 0, functions)


def count_frames(bench: Path, names: list[str], kernels: list[Kernel]) -> tuple[str, dict[str, Frame]]:
    """The backend that was chosen, and one frame of each benchmark under callgrind."""
    with tempfile.TemporaryDirectory() as folder:
        backend = output_of([
            "valgrind",
            "--tool=callgrind",
            f"--callgrind-out-file={folder}/frame",
            "--compress-strings=no",
            "--compress-pos=no",
            "--dump-instr=yes",
            "--dump-line=no",
            f"--toggle-collect={COUNTED_FUNCTION}",
            f"--dump-after={COUNTED_FUNCTION}",
            str(bench),
            f"--count_frames={','.join(names)}",
        ])
        dumps = (Path(folder, f"frame.{number + 1}").read_text() for number in range(len(names)))
        return backend.strip(), {name: read_frame(dump, kernels) for name, dump in zip(names, dumps)}
