"""What a report says, whatever its format."""

from collections import defaultdict
from dataclasses import dataclass, field

import verdicts
from results import Result, Results
from verdicts import Sections, Verdict


@dataclass(frozen=True)
class Findings:
    results: Results
    sections: Sections = field(default_factory=dict)  # The gate's, if it ran.
    note: str = ""
    error: str = ""  # Why the gate could not check.

    def failures(self) -> list[tuple[str, Verdict]]:
        return [(title, verdict) for title, found in self.sections.items() for verdict in found if verdict.fault]

    def headline(self) -> str:
        if self.error:
            return "The gate could not check"
        if self.sections:
            return f"The gate {'failed' if self.failures() else 'passed'}: {verdicts.tally(self.sections)}"
        return f"{len(self.results.medians())} benchmarks"

    def machine(self) -> str:
        forms = {"billow_version": "Billow {}", "billow_backend": "the {} backend", "num_cpus": "{} cores",
                 "mhz_per_cpu": "{} MHz", "date": "{}"}
        return ", ".join(form.format(self.results.context[k]) for k, form in forms.items() if k in self.results.context)

    def groups(self) -> dict[tuple[str, int], list[Result]]:
        """The engines of each workload and count. The first is Billow where it ran, and is what ratios are to."""
        groups = defaultdict(list)
        for result in self.results.medians().values():
            groups[result.workload, result.count].append(result)
        return {key: sorted(groups[key], key=lambda result: result.engine != "billow") for key in sorted(groups)}

    def scaling(self) -> dict[str, dict[str, dict[int, float]]]:
        """For each workload, the cost of an item by engine and count, where an engine ran at several."""
        lines: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
        for group in self.groups().values():
            for result in group:
                lines[result.workload][result.engine][result.count] = result.item_ns
        several = {name: {e: line for e, line in engines.items() if len(line) > 1} for name, engines in lines.items()}
        return {name: engines for name, engines in several.items() if engines}
