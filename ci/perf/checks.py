"""The parts of the gate. Each gives a list of verdicts."""

from dataclasses import replace

import builds
import measure
import verdicts
from builds import Build
from counts import KERNEL, Counted, Counts
from reference import Reference
from results import Results
from rows import Rows, stage_of
from verdicts import Verdict


def grown_parts(name: str, before: Counts, after: Counts) -> tuple[str, ...]:
    """A frame's functions, or the frames that run a kernel."""
    def parts(counts: Counts) -> dict[str, int]:
        if not name.startswith(KERNEL):
            return counts.functions.get(name, {})
        return {frame: functions.get(name.removeprefix(KERNEL), 0) for frame, functions in counts.functions.items()}

    return verdicts.growth(parts(before), parts(after)) if before.functions else ()


def instructions(reference: Reference, counted: Counted, is_whole_suite: bool) -> list[Verdict]:
    before, now, found = reference.counts, counted.counts, []
    new_frames = [counted.frames[name] for name in now.frames() - before.frames()]
    for name, count in now.instructions.items():
        was, recorded = before.instructions.get(name), reference.recorded
        if name.startswith(KERNEL):
            # Its total is over the rows that both sides ran. A studio's baseline outlives a kernel's name.
            count -= sum(frame.functions[name.removeprefix(KERNEL)] for frame in new_frames)
            recorded &= is_whole_suite
        verdict = verdicts.judge_count(name, was, count, recorded)
        is_rise = verdict.fault and was and count > was
        found.append(replace(verdict, details=grown_parts(name, before, now)) if is_rise else verdict)
    return found


def baked_bytes(reference: Reference, now: Counts) -> list[Verdict]:
    return [verdicts.judge_count(name, reference.counts.baked_bytes.get(name), size, reference.recorded, "memory")
            for name, size in now.baked_bytes.items()]


def budgets(rows: Rows, now: Counts) -> list[Verdict]:
    limits = {row.counted_name("billow"): row.instructions for row in rows.workloads}
    for asset in rows.assets:
        limits |= {name: asset.budget(stage_of(name)) for name in now.instructions if asset.own_name(name) == name}
    found = [verdicts.judge_budget(f"{name} instructions", limit, now.instructions[name])
             for name, limit in limits.items() if limit]
    sizes = {f"file/{asset.name}": asset.baked_bytes for asset in rows.assets}
    return found + [verdicts.judge_budget(f"{name} baked bytes", limit, now.baked_bytes[name])
                    for name, limit in sizes.items() if limit]


def vectors(rows: Rows, counted: Counted) -> list[Verdict]:
    found = [verdicts.judge_backend(builds.counted_backend(), counted.backend)]
    for row in rows.workloads:
        if row.vector_floor:
            # The floors are for eight lanes.
            floor = row.vector_floor if builds.counted_backend() == "avx2" else row.vector_floor**0.5
            scalar, vector = (counted.frames[row.counted_name(engine)] for engine in ("billow_scalar", "billow"))
            found.append(verdicts.judge_vectors(row.name, floor, scalar.instructions, vector.instructions))
    return found


def coverage(counted: Counted, with_helpers: bool) -> Verdict:
    """Which helpers are left as functions is up to the compiler, so only the baseline's own is held to them."""
    kernels = {kernel.name for kernel in counted.kernels if kernel.is_entry or with_helpers}
    return verdicts.judge_coverage(kernels, {name.removeprefix(KERNEL) for name in counted.counts.instructions})


def times(build: Build, rows: Rows, results: Results) -> list[Verdict]:
    """Adds what it measures to the results."""
    share = 1 if builds.counted_backend() == "avx2" else 0.5
    races = [(row, row.rival, row.time_floor * share) for row in rows.workloads if row.time_floor]
    widest = [(row, "billow_avx2", row.avx512_floor) for row in rows.workloads if row.avx512_floor]
    races += widest if builds.has_avx512() else []
    pairs = {f"{row.name} against {rival}": (row.timed_name(rival), row.timed_name("billow"))
             for row, rival, _ in races}

    def ratios(subjects: list[str]) -> dict[str, float]:
        attempt = measure.times(build.bench, measure.any_of(n for s in subjects for n in pairs[s]), 5, 0.01)
        results.add(attempt)
        medians = attempt.medians()
        return {s: medians[pairs[s][0]].item_ns / medians[pairs[s][1]].item_ns for s in subjects}

    found = verdicts.judge_times({f"{row.name} against {rival}": floor for row, rival, floor in races}, ratios)
    if widest and builds.has_avx512():
        found.append(verdicts.judge_backend("avx512", results.context["billow_backend"]))
    elif widest:
        found.append(Verdict("avx512 against billow_avx2", "", "", skipped="this CPU has no AVX-512"))
    return found
