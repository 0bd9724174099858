"""Turns the JSON of billow_bench --benchmark_out into a report, or into the figures of a Markdown page."""

import argparse
import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import figures
import manual
import page
import results
import tools
from figures import printable
from findings import Findings


def junit(findings: Findings) -> str:
    root = Element("testsuites", name="Billow performance")

    def add(suite: str, name: str, tag: str, message: str, text: str = "") -> None:
        parent = next((each for each in root if each.get("name") == suite), None)
        parent = parent if parent is not None else SubElement(root, "testsuite", name=suite)
        outcome = SubElement(SubElement(parent, "testcase", classname=suite, name=printable(name)), tag)
        outcome.text = printable(text)
        if message:
            outcome.set("message", printable(message))

    if findings.error:
        add("Gate", "can check", "error", findings.error)
    for title, found in findings.sections.items():
        for verdict in found:
            tag = "failure" if verdict.fault else "skipped" if verdict.skipped else "system-out"
            text = "\n".join([f"{verdict.measured}, against {verdict.baseline}", *verdict.details])
            add(title, verdict.subject, tag, verdict.fault or verdict.skipped, text)
    for name, message in findings.results.errors().items():
        add("Benchmarks", name, "error", message)
    for name, result in findings.results.medians().items() if not findings.sections else ():
        add("Benchmarks", name, "system-out", "", f"{figures.duration(result.item_ns)} an item")
    for element in (root, *root):
        totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
        element.attrib |= {total: str(len(element.findall(f".//{tag}"))) for total, tag in totals.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def plain(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*_\[\]<>|&~$@#:!]", r"\\\g<0>", " ".join(printable(text).split()))


def table(head: list[str], rows: list[list[str]]) -> list[str]:
    lines = [head, ["---"] * len(head), *([plain(cell) for cell in row] for row in rows)]
    return ["\n".join(f"| {' | '.join(line)} |" for line in lines)] if rows else []


def summary(findings: Findings) -> str:
    failed = [[title, v.subject, v.baseline, v.measured, v.fault, "; ".join(v.details)]
              for title, v in findings.failures()]
    timed = []
    for first, *others in findings.groups().values():
        ratios = ", ".join(f"{other.engine} {figures.ratio(other.item_ns / first.item_ns)}" for other in others)
        size = figures.counter(first.counters["baked_bytes"]) if "baked_bytes" in first.counters else ""
        timed.append([first.name, figures.duration(first.item_ns), figures.duration(first.frame_ns), size, ratios])
    return "\n\n".join(filter(None, [
        f"## Billow performance\n\n**{findings.headline()}**",
        plain(f"{findings.error} {findings.note} {findings.machine()}"),
        *table(["Failed", "Subject", "Baseline or limit", "Measured", "Why", "What grew"], failed),
        *table(["Benchmark", "Error"], [list(error) for error in findings.results.errors().items()]),
        *table(["Benchmark", "An item", "A frame", "Baked bytes", "The others take"], timed),
    ])) + "\n"


def write(findings: Findings, folder: Path) -> None:
    files = {"junit.xml": junit(findings), "summary.md": summary(findings), "index.html": page.render(findings),
             "results.json": json.dumps(vars(findings.results))}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(step_summary, "a", encoding="utf-8") as file:
            file.write(f"{files['summary.md']}\n")


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/perf_report.sh", description=__doc__, epilog="See docs/profiling.md.")
    parser.add_argument("results", type=Path, nargs="+", metavar="JSON")
    parser.add_argument("--report", type=Path, metavar="DIR", help="write junit.xml, summary.md and index.html there")
    parser.add_argument("--refill", type=Path, action="append", default=[], metavar="PAGE",
                        help="rewrite the marked tables, figures and charts of a Markdown page. It may be repeated")
    options = parser.parse_args()
    if not options.report and not options.refill:
        parser.error("give --report or --refill")
    found = results.read(options.results)
    manual.refill(options.refill, found.fastest().medians())
    if options.report:
        write(Findings(found), options.report)
    return 0


if __name__ == "__main__":
    tools.run(main)
