"""The gate's comparisons. Nothing here measures anything."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

MOST_OVER = 0.03
MOST_UNDER = 0.10
TIME_ATTEMPTS = 3


@dataclass(frozen=True)
class Verdict:
    subject: str
    baseline: str
    measured: str
    fault: str = ""


def judge_count(subject: str, baseline: int | None, measured: int) -> Verdict:
    if baseline is None:
        return Verdict(subject, "none", f"{measured:,}", "new: rewrite the baseline")
    fault = ""
    if measured > baseline * (1 + MOST_OVER):
        fault = f"{measured / baseline - 1:.1%} more work"
    elif measured < baseline * (1 - MOST_UNDER):
        fault = f"{1 - measured / baseline:.1%} less work: rewrite the baseline"
    return Verdict(subject, f"{baseline:,}", f"{measured:,}", fault)


def judge_backend(expected: str, chosen: str) -> Verdict:
    return Verdict("backend", expected, chosen, "" if chosen == expected else "the wrong backend was chosen")


def judge_vectors(subject: str, floor: float, scalar: int, vector: int) -> Verdict:
    ratio = scalar / vector
    return Verdict(subject, f"{floor:.1f}x", f"{ratio:.1f}x", "" if ratio >= floor else "too near scalar")


def judge_coverage(kernels: set[str], executed: set[str]) -> Verdict:
    missed = sorted(kernels - executed)
    fault = f"no row runs {', '.join(missed)}" if missed else ""
    run = len(kernels) - len(missed)
    return Verdict("kernels run", str(len(kernels)), str(run), fault if kernels else "none was found")


def speed_ratio(rival: list[float], ours: list[float]) -> float:
    return median(rival) / median(ours)


def judge_times(floors: dict[str, float], measure: Callable[[list[str]], dict[str, float]]) -> list[Verdict]:
    """A row fails only if its ratio is under its floor in every attempt. Only such rows are measured again."""
    ratios: dict[str, float] = {}
    slow = list(floors)
    for _ in range(TIME_ATTEMPTS):
        if slow:
            ratios.update(measure(slow))
        slow = [subject for subject in slow if ratios[subject] < floors[subject]]
    return [
        Verdict(subject, f"{floor:.1f}x", f"{ratios[subject]:.1f}x", "too slow" if subject in slow else "")
        for subject, floor in floors.items()
    ]
