"""Compares two builds of billow_bench in interleaved rounds. Run it through ci/compare.sh."""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

import measure


def describe(old: list[float], new: list[float]) -> str:
    """A change is called real only if every round agrees on its direction."""
    changes = [after / before - 1 for before, after in zip(old, new)]
    verdict = "slower" if min(changes) > 0 else "faster" if max(changes) < 0 else "within noise"
    return f"{median(old):>10.3f}{median(new):>10.3f}{median(changes):>+9.1%}  {verdict}"


def main(old: str, new: str, pattern: str, rounds: str) -> None:
    if not rounds.isdigit() or int(rounds) < 3:
        sys.exit(f"ROUNDS is {rounds}, and must be a whole number from 3 up")
    benches = [Path(old), Path(new)]
    times: list[dict[str, list[float]]] = [defaultdict(list), defaultdict(list)]
    for number in range(int(rounds)):
        print(f"Round {number + 1} of {rounds}", file=sys.stderr)
        for side in (number % 2, 1 - number % 2):
            for name, found in measure.times(benches[side], pattern, repetitions=1, seconds=0.05).items():
                times[side][name] += found
    print(f"{'ns an item':<40}{'old':>10}{'new':>10}{'change':>9}")
    for name in sorted(times[0].keys() | times[1].keys()):
        in_both = name in times[0] and name in times[1]
        print(f"{name:<40}{describe(times[0][name], times[1][name]) if in_both else 'in one revision only'}")


if __name__ == "__main__":
    main(*sys.argv[1:])
