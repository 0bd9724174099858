"""The performance regression gate. It exits with 1 for a regression, and with 2 if it cannot check."""

import argparse
from pathlib import Path

import builds
import checks
import counts
import measure
import reference
import report
import rows
import tools
import verdicts
from builds import Build
from counts import Plan
from findings import Findings
from results import Results
from rows import Rows
from tools import CannotCheck
from verdicts import Sections, Verdict

OWN_ROWS = Path(__file__).resolve().with_name("rows.toml")
OWN_BASELINE = OWN_ROWS.with_name("baseline.json")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/perf_gate.sh", description=__doc__, epilog="See docs/profiling.md.")
    parser.add_argument("--rows", type=Path, default=OWN_ROWS, metavar="FILE", help="rows of your own to gate")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="by default, baseline.json beside the rows")
    parser.add_argument("--report", type=Path, metavar="DIR", help="write junit.xml, summary.md and index.html there")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--rewrite-baseline", action="store_true", help="record the present counts")
    mode.add_argument("--against", metavar="REF", help="compare with a git revision of Billow, and not the baseline")
    options = parser.parse_args()
    options.baseline = (options.baseline or options.rows.with_name("baseline.json")).absolute()
    return options


def show(title: str, found: list[Verdict]) -> Sections:
    if not found:
        return {}
    width = max(48, *(len(verdict.subject) for verdict in found))
    print(f"\n{title:<{width}}{'baseline':>14}{'measured':>14}  verdict")
    for verdict in found:
        print(f"{verdict.subject:<{width}}{verdict.baseline:>14}{verdict.measured:>14}  {verdict.outcome}",
              *verdict.details, sep="\n    ", flush=True)
    return {title: found}


def time_for_report(build: Build, gated: Rows, runs: Plan) -> Results:
    """Billow at each of a workload's counts, and each file at a tenth of its count and at all of it."""
    results = Results()
    names = [name for name in measure.benchmarks(build.bench)
             if any(name.startswith(f"{row.name}/billow/") for row in gated.workloads)]
    if names:
        results.add(measure.times(build.bench, measure.any_of(names), 1, 0.02))
    for stages, asset in runs:
        if asset:
            flags = asset.flags([asset.count, max(asset.count // 10, 1)])
            workloads = tuple(name.rsplit("/", 2)[0] + "/" for name in stages)
            names = [name for name in measure.benchmarks(build.bench, flags) if name.startswith(workloads)]
            timed = measure.times(build.bench, measure.any_of(names), 3, 0.01, flags)
            for run in timed.benchmarks:
                run["run_name"] = asset.own_name(run["run_name"])
                run["name"] = asset.own_name(run["name"])
            results.add(timed)
    return results


def check(options: argparse.Namespace) -> Findings:
    gated = rows.read(options.rows)
    is_whole_suite = options.rows.resolve() == OWN_ROWS
    if options.rewrite_baseline and not is_whole_suite and options.baseline.resolve() == OWN_BASELINE:
        raise CannotCheck(f"{options.baseline} would be lost: give {options.rows} a --baseline of its own")
    build = builds.working_tree()
    rows.check_names(gated, measure.benchmarks(build.bench))
    runs = counts.plan(build, gated)
    if options.rewrite_baseline:
        counted = counts.count(build, runs)
        counted.counts.billow = reference.billow_commit(options.baseline)
        counts.write(counted.counts, options.baseline)
        before = reference.of_baseline(options.baseline, build, gated, runs)
    else:
        before = (reference.of_revision(options.against, build, gated) if options.against is not None
                  else reference.of_baseline(options.baseline, build, gated, runs))
        counted = counts.count(build, runs)

    note = f"Compared with {before.source}."
    print(note)
    results = Results()
    covered = [checks.coverage(counted, before.recorded)] if is_whole_suite else []
    sections = show("Instructions in a frame", checks.instructions(before, counted, is_whole_suite))
    sections |= show("Baked bytes", checks.baked_bytes(before, counted.counts))
    sections |= show("Budgets", checks.budgets(gated, counted.counts))
    sections |= show("Fewer instructions than scalar", covered + checks.vectors(gated, counted))
    sections |= show("Faster than", checks.times(build, gated, results))
    if options.report:
        results.add(time_for_report(build, gated, runs))
    return Findings(results, sections, note)


def main() -> int:
    options = parse_arguments()
    try:
        found = check(options)
    except CannotCheck as error:
        if options.report:
            report.write(Findings(Results(), error=str(error)), options.report)
        raise
    if options.report:
        report.write(found, options.report)
    print(f"\ngate: {verdicts.tally(found.sections)}")
    return 1 if found.failures() else 0


if __name__ == "__main__":
    tools.run(main)
