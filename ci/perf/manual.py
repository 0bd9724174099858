"""Refills the marked figures of a Markdown page, and leaves its words alone. CONTRIBUTING.md has the markers."""

import re
from pathlib import Path

import figures
from results import Result
from tools import CannotCheck, read_file

TABLE = re.compile(r"^(<!-- table (\S*/) ?(\d*): (.*?) -->\n+\|.*\n\|.*\n)((?:\|.*\n?)+)", re.MULTILINE)
FIGURE = re.compile(r"(<!-- figure (\S+) (.*?) -->).*?(<!-- end -->)")
CHART = re.compile(r"^(<!-- chart (\S+):\s([^>]*?)\s-->\n)(?:!\[.*\n)?", re.MULTILINE)
CHART_TITLE = "How many times as fast Billow is"


class Filler:
    def __init__(self, medians: dict[str, Result]) -> None:
        self.medians = medians
        self.charts: dict[str, str] = {}

    def find(self, workload: str, engine: str, count: str = "") -> Result | None:
        """The count is the engine's, as in ozz/1000, or the workload's, or the one given, or else the least."""
        engine, _, own = engine.partition("/")
        workload, also = re.findall(r"^(.*?)(?:/(\d+))?$", workload)[0]
        counts = [result.count for result in self.medians.values() if result.workload == workload]
        if not counts:
            raise CannotCheck(f"the results have no {workload}")
        return self.medians.get(f"{workload}/{engine}/{own or also or count or min(counts)}")

    def times(self, result: Result, base: str) -> float:
        name = f"{result.workload}/{base.partition('/')[0]}/{result.count}"
        if name not in self.medians:
            raise CannotCheck(f"the results have no {name}")
        return result.item_ns / self.medians[name].item_ns

    def cell(self, workload: str, column: str, base: str, count: str = "") -> str:
        engine, _, measure = column.strip().partition(" ")
        measure, _, other = measure.partition(" ")
        result = self.find(workload, engine, count)
        if not result:
            return ""
        match measure:
            case "":
                return figures.number(result.item_ns)
            case "ratio":
                return f"{figures.number(result.item_ns)} ({figures.ratio(self.times(result, other or base))})"
            case "times":
                return figures.ratio(self.times(result, other or base))
            case "frame":
                return figures.duration(result.frame_ns)
        return figures.counter(result.counters[measure]) if measure in result.counters else ""

    def table(self, match: re.Match[str]) -> str:
        head, area, count, columns = match[1], match[2].lstrip("/"), match[3], match[4].split("|")
        rows = []
        for line in match[5].splitlines():
            cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            key = re.search(r"`(.+?)`", cells[0])
            if not key or len(cells) <= len(columns):
                raise CannotCheck(f"this row needs a workload in backticks, and {len(columns)} cells after it: {line}")
            filled = [self.cell(area + key[1], column, columns[0].split()[0], count) for column in columns]
            if not any(filled):
                raise CannotCheck(f"the results have none of this table's columns for {area}{key[1]}")
            rows.append(cells[:-len(columns)] + filled)
        for index, column in enumerate(columns, -len(columns)):
            if not any(row[index] for row in rows):
                raise CannotCheck(f"the results have no {column.strip()} for any row of the table of {match[2]}")
        return head + "".join(f"| {' | '.join(row)} |\n".replace("|  ", "| ") for row in rows)

    def figure(self, match: re.Match[str]) -> str:
        text = self.cell(match[2], match[3], "billow")
        if not text:
            raise CannotCheck(f"the results have no {match[3]} for {match[2]}")
        return match[1] + text + match[4]

    def chart(self, match: re.Match[str]) -> str:
        bars = {}
        for workload, engine in (bar.split() for bar in match[3].split("|")):
            result = self.find(workload, engine)
            if not result:
                raise CannotCheck(f"the results have no {engine} for {workload}")
            bars[f"{result.workload}, against {result.engine}"] = self.times(result, "billow")
        self.charts[match[2]] = figures.speedup_chart(CHART_TITLE, bars)
        return f"{match[1]}![{CHART_TITLE}]({match[2]})\n"

    def page(self, text: str) -> str:
        markers = len(re.findall(r"<!-- (?:table|figure|chart) ", text))
        for pattern, fill in ((TABLE, self.table), (FIGURE, self.figure), (CHART, self.chart)):
            text, filled = pattern.subn(fill, text)
            markers -= filled
        if markers:
            raise CannotCheck(f"{markers} of its markers cannot be read")
        return text


def refill(pages: list[Path], medians: dict[str, Result]) -> None:
    """Writes nothing unless every figure of every page is at hand."""
    files = {}
    for path in pages:
        filler, text = Filler(medians), read_file(path, str)
        try:
            files[path] = filler.page(text)
        except (CannotCheck, ValueError) as error:
            raise CannotCheck(f"{path}: {error}") from error
        files |= {path.parent / name: chart for name, chart in filler.charts.items()}
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
