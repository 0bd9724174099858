"""Builds two git revisions, and compares their benchmarks in interleaved rounds."""

import argparse
import math
import sys
from collections import defaultdict
from statistics import median

import builds
import measure
import tools
from tools import CannotCheck

Times = dict[str, list[float]]


def changes(old: list[float], new: list[float]) -> list[float]:
    return [after / before - 1 for before, after in zip(old, new)]


def describe(old: list[float], new: list[float]) -> str:
    """A change is called real only if every round agrees on its direction."""
    rounds = changes(old, new)
    verdict = "slower" if min(rounds) > 0 else "faster" if max(rounds) < 0 else "within noise"
    return f"{median(old):>10.3f}{median(new):>10.3f}{median(rounds):>+9.1%}  {verdict}"


def slower_than(percent: float, old: Times, new: Times) -> list[str]:
    """Goes by the median, so that one noisy round can neither hide a slowdown nor make one."""
    shared = sorted(old.keys() & new.keys())
    if not shared:
        raise CannotCheck("no benchmark is in both revisions")
    return [name for name in shared if median(changes(old[name], new[name])) * 100 > percent]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/compare.sh", description=__doc__)
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument("filter", metavar="FILTER", nargs="?", default="/billow/", help="as 'sample/.*/billow/10000$'")
    parser.add_argument("rounds", metavar="ROUNDS", nargs="?", type=int, default=9, help="from 3 up. By default 9")
    parser.add_argument("--fail-over", type=float, metavar="PERCENT", help="exit with 1 on a slowdown past this")
    options = parser.parse_intermixed_args()
    if options.rounds < 3:
        parser.error(f"ROUNDS is {options.rounds}, and must be a whole number from 3 up")
    if not 0 <= (options.fail_over or 0) < math.inf:
        parser.error(f"--fail-over is {options.fail_over}, and must be a percentage from 0 up")
    return options


def main() -> int:
    options = parse_arguments()
    revisions = [options.old, options.new]
    for revision in revisions:
        builds.commit_of(revision)
    benches = [builds.revision(revision).bench for revision in revisions]
    times: list[Times] = [defaultdict(list), defaultdict(list)]
    for number in range(options.rounds):
        print(f"Round {number + 1} of {options.rounds}", file=sys.stderr)
        for side in (number % 2, 1 - number % 2):
            for name, result in measure.times(benches[side], options.filter, 1, 0.05).medians().items():
                times[side][name].append(result.item_ns)
    print(f"{'ns an item':<40}{'old':>10}{'new':>10}{'change':>9}")
    for name in sorted(times[0].keys() | times[1].keys()):
        in_both = name in times[0] and name in times[1]
        print(f"{name:<40}{describe(times[0][name], times[1][name]) if in_both else 'in one revision only'}")
    slow = slower_than(options.fail_over, *times) if options.fail_over is not None else []
    for name in slow:
        print(f"FAIL: {name} is over {options.fail_over:g}% slower")
    return 1 if slow else 0


if __name__ == "__main__":
    tools.run(main)
