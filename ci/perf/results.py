"""Reads the JSON that billow_bench writes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from tools import CannotCheck, read_file

NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
NOT_COUNTERS = {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations",
                "real_time", "cpu_time", "per_item"}


@dataclass(frozen=True)
class Result:
    """The medians of one benchmark's repetitions."""

    workload: str
    engine: str
    count: int
    item_ns: float
    frame_ns: float
    counters: dict[str, float]

    @property
    def name(self) -> str:
        return f"{self.workload}/{self.engine}/{self.count}"


@dataclass
class Results:
    """As in the JSON: what was run on, and each repetition or aggregate."""

    context: dict[str, Any] = field(default_factory=dict)
    benchmarks: list[dict[str, Any]] = field(default_factory=list)

    def add(self, more: "Results") -> None:
        self.context |= more.context
        self.benchmarks += more.benchmarks

    def errors(self) -> dict[str, str]:
        return {run["run_name"]: run["error_message"] for run in self.benchmarks if run.get("error_occurred")}

    def fastest(self) -> "Results":
        """Each benchmark's fastest repetition alone. A busy neighbour only ever adds time."""
        timed = [run for run in self.benchmarks if "per_item" in run and run["run_type"] == "iteration"]
        kept = {run["run_name"]: run for run in sorted(timed, key=lambda run: -float(run["per_item"]))}
        return Results(self.context, list(kept.values()))

    def medians(self) -> dict[str, Result]:
        """By name, in the order in which the benchmarks were registered."""
        runs = defaultdict(list)
        for run in self.benchmarks:
            if "per_item" in run and run.get("aggregate_name", "median") == "median":
                runs[run["run_name"]].append(run)
        ordered = sorted(runs.values(), key=lambda same: int(same[0].get("family_index", 0)))
        return {result.name: result for result in map(summarise, ordered)}


def summarise(runs: list[dict[str, Any]]) -> Result:
    runs = [run for run in runs if run["run_type"] == "iteration"] or runs
    parts = re.fullmatch(r"(.+)/([^/]+)/(\d+)(/real_time)?", runs[0]["run_name"])
    if not parts:
        raise CannotCheck(f"{runs[0]['run_name']} is not named area/workload/engine/count")
    clock = "real_time" if parts[4] else "cpu_time"
    counters = [key for key, value in runs[0].items() if type(value) in (int, float) and key not in NOT_COUNTERS]
    return Result(parts[1], parts[2], int(parts[3]),
                  item_ns=median(run["per_item"] for run in runs) * 1e9,
                  frame_ns=median(run[clock] * NANOSECONDS[run["time_unit"]] for run in runs),
                  counters={key: median(run[key] for run in runs) for key in counters})


def read(paths: list[Path]) -> Results:
    results = Results()
    for path in paths:
        document = read_file(path)
        try:
            more = Results(document["context"], document["benchmarks"])
            if not more.medians() and not more.errors():
                raise CannotCheck(f"{path} has no results of billow_bench")
        except (KeyError, TypeError) as error:
            raise CannotCheck(f"{path} is not from billow_bench --benchmark_out") from error
        results.add(more)
    return results
