"""The performance regression gate. Run it through ci/perf_gate.sh."""

import argparse
import json
import platform
import re
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import kernels
import measure
import verdicts
from kernels import Kernel
from measure import Frame
from verdicts import Verdict

ROWS = Path(__file__).with_name("rows.toml")
BASELINE = Path(__file__).with_name("baseline.json")


@dataclass(frozen=True)
class Row:
    """rows.toml says what the fields mean."""

    workload: str
    count: int
    rival: str = "billow_scalar"
    time_floor: float = 0
    vector_floor: float = 0
    counted: int = 0

    def counted_name(self, engine: str) -> str:
        return f"{self.workload}/{engine}/{self.counted or self.count}"

    def timed_name(self, engine: str) -> str:
        return f"{engine if '/' in engine else f'{self.workload}/{engine}'}/{self.count}"


def expected_backend() -> str:
    if platform.machine() == "aarch64":
        return "neon"
    return "avx2" if {"avx2", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split()) else "sse2"


def toolchain(build: Path) -> str:
    """What the instruction counts depend on, besides the code."""
    facts = max(build.glob("CMakeFiles/*/CMakeCCompiler.cmake")).read_text()
    name, version = (re.findall(rf'CMAKE_C_COMPILER_{fact} "(.*)"', facts)[0] for fact in ("ID", "VERSION"))
    return f"{name} {version}, {expected_backend()}"


def count_all(bench: Path, rows: list[Row], tier: list[Kernel]) -> tuple[str, dict[str, Frame]]:
    ours = [row.counted_name("billow") for row in rows]
    narrower = ["billow_scalar", *(["billow_sse2"] if expected_backend() == "avx2" else [])]
    others = [row.counted_name(engine) for row in rows if row.vector_floor for engine in narrower]
    with ThreadPoolExecutor() as pool:
        (backend, frames), (_, more) = pool.map(lambda names: measure.count_frames(bench, names, tier), [ours, others])
    return backend, frames | more


def kernel_tier() -> str:
    return "avx2" if expected_backend() == "avx2" else "v128"


def kernel_counts(tier: list[Kernel], rows: list[Row], frames: dict[str, Frame]) -> dict[str, int]:
    """Each kernel's instructions over all rows, since a small kernel hardly moves the total of any."""
    names = sorted({kernel.name for kernel in tier})
    return {name: sum(frames[row.counted_name("billow")].functions[name] for row in rows) for name in names}


def judge_counts(built_with: str, counts: dict[str, int]) -> list[Verdict]:
    baseline = json.loads(BASELINE.read_text())
    if baseline["toolchain"] != built_with:
        print(f"\nInstruction counts: skipped. The baseline is for {baseline['toolchain']}, not {built_with}.")
        return []
    return [verdicts.judge_count(name, baseline["instructions"].get(name), count) for name, count in counts.items()]


def judge_vectors(rows: list[Row], backend: str, frames: dict[str, Frame], ran: dict[str, int]) -> list[Verdict]:
    found = [
        verdicts.judge_backend(expected_backend(), backend),
        verdicts.judge_coverage(set(ran), {name for name, count in ran.items() if count > 0}),
    ]
    for row in rows:
        if row.vector_floor:
            # The floors are for eight lanes.
            floor = row.vector_floor if kernel_tier() == "avx2" else row.vector_floor**0.5
            scalar, vector = (frames[row.counted_name(engine)].instructions for engine in ("billow_scalar", "billow"))
            found.append(verdicts.judge_vectors(row.workload, floor, scalar, vector))
    return found


def judge_times(bench: Path, rows: list[Row]) -> list[Verdict]:
    timed = {f"{row.workload} against {row.rival}": row for row in rows if row.time_floor}

    def ratios(subjects: list[str]) -> dict[str, float]:
        pairs = {s: (timed[s].timed_name(timed[s].rival), timed[s].timed_name("billow")) for s in subjects}
        pattern = "|".join(name for pair in pairs.values() for name in pair)
        times = measure.times(bench, f"^({pattern})$", repetitions=5, seconds=0.01)
        return {subject: verdicts.speed_ratio(times[rival], times[ours]) for subject, (rival, ours) in pairs.items()}

    share = 1 if expected_backend() == "avx2" else 0.5
    return verdicts.judge_times({subject: row.time_floor * share for subject, row in timed.items()}, ratios)


def show(title: str, found: list[Verdict]) -> list[Verdict]:
    if found:
        print(f"\n{title:<48}{'baseline':>14}{'measured':>14}  verdict")
    for verdict in found:
        outcome = f"FAIL: {verdict.fault}" if verdict.fault else "ok"
        print(f"{verdict.subject:<48}{verdict.baseline:>14}{verdict.measured:>14}  {outcome}", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/perf_gate.sh", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--rewrite-baseline", action="store_true", help="record the present instruction counts")
    options = parser.parse_args()
    bench = options.build / "billow_bench"
    rows = [Row(workload, **fields) for workload, fields in tomllib.loads(ROWS.read_text()).items()]

    tier = kernels.of_tier(options.build, kernel_tier())
    backend, frames = count_all(bench, rows, tier)
    ran = kernel_counts(tier, rows, frames)
    counts = {name: frame.instructions for name, frame in sorted(frames.items()) if "/billow_scalar/" not in name}
    counts |= {f"kernel {name}": count for name, count in ran.items() if count > 0}
    if options.rewrite_baseline:
        baseline = {"toolchain": toolchain(options.build), "instructions": counts}
        BASELINE.write_text(json.dumps(baseline, indent=2) + "\n")
    found = show("Instructions in a frame", judge_counts(toolchain(options.build), counts))
    found += show("Fewer instructions than scalar", judge_vectors(rows, backend, frames, ran))
    found += show("Faster than", judge_times(bench, rows))
    failed = sum(bool(verdict.fault) for verdict in found)
    print(f"\ngate: {len(found) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
