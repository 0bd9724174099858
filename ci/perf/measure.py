"""Runs billow_bench for times and for instruction counts."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kernels import Kernel, without_clone_suffix
from results import Results
from tools import CannotCheck, output_of

COUNTED_FUNCTION = "billow_bench_counted_frame"


def benchmarks(bench: Path, flags: Sequence[str] = ()) -> list[str]:
    return output_of([bench, *flags, "--benchmark_list_tests=true"]).splitlines()


def any_of(names: Iterable[str]) -> str:
    """A filter for just these names. POSIX refuses some of the escapes that re.escape makes."""
    return "^(" + "|".join(re.sub(r"[.^$*+?()[{|\\]", r"\\\g<0>", name) for name in names) + ")$"


def times(bench: Path, pattern: str, repetitions: int, seconds: float, flags: Sequence[str] = ()) -> Results:
    """Interleaved repetitions in one process."""
    report = json.loads(output_of([
        bench,
        *flags,
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={repetitions}",
        f"--benchmark_min_time={seconds}",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_format=json",
    ]))
    return Results(report["context"], report["benchmarks"])


@dataclass(frozen=True)
class Frame:
    instructions: int
    functions: Counter[str]  # The instructions of each, without its callees'. A kernel's name has its area.


def read_frame(dump: str, kernels: list[Kernel]) -> Frame:
    own_costs = re.sub(r"^calls=.*\n.*\n", "", dump, flags=re.MULTILINE)
    functions: Counter[str] = Counter()
    for section in own_costs.split("\nfn=")[1:]:
        name = without_clone_suffix(section.partition("\n")[0])
        namesakes = [kernel for kernel in kernels if kernel.name.endswith(f"/{name}")]
        for address, cost in re.findall(r"^(0x\w+) (\d+)$", section, re.MULTILINE):
            holders = (kernel.name for kernel in namesakes if 0 <= int(address, 16) - kernel.address < kernel.size)
            functions[next(holders, name)] += int(cost)
    return Frame(functions.total(), functions)


def count_frames(bench: Path, names: list[str], kernels: list[Kernel],
                 flags: Sequence[str] = ()) -> tuple[str, dict[str, Frame]]:
    """The backend that was chosen, and one frame of each benchmark under callgrind."""
    with tempfile.TemporaryDirectory() as folder:
        backend = output_of([
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            f"--callgrind-out-file={folder}/frame",
            "--compress-strings=no",
            "--compress-pos=no",
            "--dump-instr=yes",
            "--dump-line=no",
            f"--toggle-collect={COUNTED_FUNCTION}",
            f"--dump-after={COUNTED_FUNCTION}",
            bench,
            *flags,
            f"--count_frames={','.join(names)}",
        ])
        dumps = (Path(folder, f"frame.{number + 1}").read_text() for number in range(len(names)))
        frames = {name: read_frame(dump, kernels) for name, dump in zip(names, dumps)}
    if empty := [name for name, frame in frames.items() if frame.instructions == 0]:
        raise CannotCheck(f"callgrind counted nothing for {empty[0]}")
    return backend.strip(), frames
