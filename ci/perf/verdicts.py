"""The gate's comparisons. Nothing here measures anything."""

from collections.abc import Callable
from dataclasses import dataclass

MOST_OVER = 0.03
MOST_UNDER = 0.10
TIME_ATTEMPTS = 3


@dataclass(frozen=True)
class Verdict:
    subject: str
    baseline: str
    measured: str
    fault: str = ""
    skipped: str = ""  # Why there is no verdict.
    details: tuple[str, ...] = ()

    @property
    def outcome(self) -> str:
        return f"FAIL: {self.fault}" if self.fault else f"skipped: {self.skipped}" if self.skipped else "ok"


# Verdicts under their headings.
Sections = dict[str, list[Verdict]]


def tally(sections: Sections) -> str:
    found = [verdict for verdicts in sections.values() for verdict in verdicts]
    failed, skipped = sum(bool(v.fault) for v in found), sum(bool(v.skipped) for v in found)
    return f"{len(found) - failed - skipped} passed, {failed} failed" + f", {skipped} skipped" * bool(skipped)


def judge_count(subject: str, baseline: int | None, measured: int, recorded: bool = True,
                what: str = "work") -> Verdict:
    """A recorded baseline must be kept up to date, or its slack would hide the next regression."""
    if baseline is None and recorded:
        return Verdict(subject, "none", f"{measured:,}", "new: rewrite the baseline")
    if baseline is None:
        return Verdict(subject, "none", f"{measured:,}", skipped="new")
    fault = ""
    if measured > baseline * (1 + MOST_OVER):
        fault = f"{measured / baseline - 1:.1%} more {what}"
    elif measured < baseline * (1 - MOST_UNDER) and recorded:
        fault = f"{1 - measured / baseline:.1%} less {what}: rewrite the baseline"
    return Verdict(subject, f"{baseline:,}", f"{measured:,}", fault)


def judge_budget(subject: str, budget: int, measured: int) -> Verdict:
    fault = f"{measured - budget:,} over its budget" if measured > budget else ""
    return Verdict(subject, f"{budget:,}", f"{measured:,}", fault)


def growth(before: dict[str, int], after: dict[str, int]) -> tuple[str, ...]:
    """The few parts that account for most of a rise."""
    rises = sorted(((count - before.get(name, 0), name) for name, count in after.items()), reverse=True)
    return tuple(f"{name}: {before.get(name, 0):,} to {after[name]:,} (+{rise:,})"
                 for rise, name in rises[:5] if rise > 0 and rise * 20 >= rises[0][0])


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


def judge_times(floors: dict[str, float], measure: Callable[[list[str]], dict[str, float]]) -> list[Verdict]:
    """A row fails only if its ratio is under its floor in every attempt. Only such rows are measured again."""
    ratios: dict[str, float] = {}
    slow = list(floors)
    for _ in range(TIME_ATTEMPTS):
        if slow:
            ratios.update(measure(slow))
        slow = [subject for subject in slow if ratios[subject] < floors[subject]]
    return [
        Verdict(subject, f"{floor:.2f}x", f"{ratios[subject]:.2f}x", "too slow" if subject in slow else "")
        for subject, floor in floors.items()
    ]
