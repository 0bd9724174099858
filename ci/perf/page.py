"""The report as one HTML page, which loads nothing and runs no script."""

from pathlib import Path

import figures
from figures import escape
from findings import Findings
from results import Result
from verdicts import Verdict


def verdict_table(found: list[Verdict]) -> str:
    rows = []
    for verdict in found:
        grew = "".join(f"<li>{escape(detail)}</li>" for detail in verdict.details)
        rows.append(f'<tr class="{"failed" if verdict.fault else ""}"><td>{escape(verdict.subject)}</td>'
                    f'<td class="n">{escape(verdict.baseline)}</td><td class="n">{escape(verdict.measured)}</td>'
                    f'<td>{escape(verdict.outcome)}{f"<ul>{grew}</ul>" if grew else ""}</td></tr>')
    head = '<tr><th>Subject</th><th class="n">Baseline or limit</th><th class="n">Measured</th><th>Verdict</th></tr>'
    return "\n".join(["<table>", head, *rows, "</table>"])


def gate_part(findings: Findings) -> list[str]:
    parts = []
    for title, found in findings.sections.items():
        if failed := [verdict for verdict in found if verdict.fault]:
            parts += [f"<h2>Failed: {escape(title.lower())}</h2>", verdict_table(failed)]
    if findings.sections:
        parts.append("<h2>Every check</h2>")
    for title, found in findings.sections.items():
        parts.append(f"<details><summary>{escape(title)} ({len(found)})</summary>{verdict_table(found)}</details>")
    return parts


def engine_rows(group: list[Result]) -> str:
    first, slowest = group[0], max(result.item_ns for result in group)
    counters = "".join(f"<br>{escape(name)} {figures.counter(value)}" for name, value in first.counters.items())
    about = f"{escape(first.workload)}<br><small>count {first.count:,}{counters}</small>"
    title = f'<td rowspan="{len(group)}">{about}</td>'
    rows = []
    for result in group:
        ratio = figures.ratio(result.item_ns / first.item_ns) if result is not first else ""
        kind = "ours" if result.engine == "billow" else "backend" if result.engine.startswith("billow_") else ""
        bar = f'<div class="{kind}" style="width:{result.item_ns / slowest:.1%}"></div>'
        rows.append(f'<tr>{title if result is first else ""}<td>{escape(result.engine)}</td>'
                    f'<td class="n">{figures.duration(result.item_ns)}</td>'
                    f'<td class="n">{figures.duration(result.frame_ns)}</td><td class="n">{ratio}</td>'
                    f'<td class="bar">{bar}</td></tr>')
    return f'<tbody class="group">{"".join(rows)}</tbody>'


def results_part(findings: Findings) -> list[str]:
    parts = [f'<p class="failed">{escape(name)}: {escape(why)}</p>' for name, why in findings.results.errors().items()]
    if groups := findings.groups():
        parts += ["<h2>Each engine beside Billow</h2>",
                  "<p>Median times. A shorter bar is faster, and a ratio is to the first engine of its group.</p>",
                  '<table><tr><th>Workload</th><th>Engine</th><th class="n">An item</th><th class="n">A frame</th>'
                  '<th class="n">Ratio</th><th></th></tr>', *map(engine_rows, groups.values()), "</table>"]
    if scaling := findings.scaling():
        parts += ["<h2>Cost against the entity count</h2>",
                  "<p>Nanoseconds an item. A level line means that the cost grows in step with the entities.</p>"]
        parts += [f"<figure><figcaption>{escape(name)}</figcaption>{figures.scaling_chart(name, lines)}</figure>"
                  for name, lines in scaling.items()]
    return parts


def render(findings: Findings) -> str:
    has_failed = findings.error or findings.failures()
    return "\n".join([
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<title>Billow performance</title>',
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>",
        f'<h1>Billow performance</h1>\n<p class="headline {"failed" if has_failed else ""}">{findings.headline()}</p>',
        f"<pre>{escape(findings.error)}</pre>" if findings.error else "",
        f"<p>{escape(findings.note)} {escape(findings.machine())}</p>",
        *gate_part(findings),
        *results_part(findings),
        "</html>\n",
    ])
