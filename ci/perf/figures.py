"""Numbers as text, and as SVG charts."""

import html
import math
import re

BLUE, GREY, INK, RULE = "#2563c9", "#9aa3af", "#1f2630", "#dde1e7"


def printable(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def escape(text: str) -> str:
    return html.escape(printable(text))


def number(value: float) -> str:
    """Three digits, or all those of a whole number."""
    if not math.isfinite(value) or abs(value) >= 99.95 or isinstance(value, int):
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 9.995 else f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.2g}"


def counter(value: float) -> str:
    return number(int(value) if float(value).is_integer() else value)


def ratio(value: float) -> str:
    return f"{value:,.0f}x" if value >= 9.95 else f"{value:.1f}x" if value >= 1.2 else f"{value:.2f}x"


def duration(nanoseconds: float) -> str:
    for scale, unit in ((1e9, "s"), (1e6, "ms"), (1e3, "µs")):
        if nanoseconds >= scale:
            return f"{number(nanoseconds / scale)} {unit}"
    return f"{number(nanoseconds)} ns"


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{RULE}"/>'


def svg(width: int, height: int, title: str, parts: list[str]) -> str:
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            f'role="img" font-family="system-ui, sans-serif" font-size="12" fill="{INK}">')
    ground = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([head, f"<title>{escape(title)}</title>", ground, *parts, "</svg>\n"])


def speedup_chart(title: str, bars: dict[str, float]) -> str:
    """Bars that start at 1x, on a logarithmic axis."""
    left, right, top, pitch = 20 + 7 * max(map(len, bars)), 700, 40, 24
    low, high = min(0, math.floor(math.log2(min(bars.values())))), max(1, math.ceil(math.log2(max(bars.values()))))
    bottom = top + pitch * len(bars)

    def x_of(value: float) -> float:
        return left + (right - left) * (math.log2(value) - low) / (high - low)

    parts = [f'<g font-weight="bold" font-size="14">{label(12, 22, title)}</g>']
    for tick in (2.0**power for power in range(low, high + 1)):
        parts += [rule(x_of(tick), top, x_of(tick), bottom), label(x_of(tick), bottom + 16, f"{tick:g}x", "middle")]
    for index, (name, value) in enumerate(bars.items()):
        y, (start, end) = top + pitch * index, sorted([x_of(1), x_of(value)])
        parts += [label(left - 8, y + 16, name, "end"), label(end + 6, y + 16, ratio(value)),
                  f'<rect x="{start:.1f}" y="{y + 4}" width="{end - start:.1f}" height="16" '
                  f'fill="{BLUE if value >= 1 else GREY}"/>']
    return svg(right + 50, bottom + 28, title, parts)


def scaling_chart(title: str, lines: dict[str, dict[int, float]]) -> str:
    """Each engine's nanoseconds an item against the count, on logarithmic axes."""
    left, right, top, bottom = 52, 230, 12, 150
    counts = sorted({count for line in lines.values() for count in line})
    costs = [math.log10(cost) for line in lines.values() for cost in line.values()]
    low, high = math.floor(min(costs)), math.floor(max(costs)) + 1

    def x_of(count: int) -> float:
        return left + (right - left) * math.log(count / counts[0]) / math.log(counts[-1] / counts[0])

    def y_of(cost: float) -> float:
        return bottom - (bottom - top) * (math.log10(cost) - low) / (high - low)

    parts = []
    for tick in (10.0**power for power in range(low, high + 1)):
        parts += [rule(left, y_of(tick), right, y_of(tick)), label(left - 6, y_of(tick) + 4, f"{tick:g}", "end")]
    free = -math.inf
    for count in counts:
        if x_of(count) >= free:
            parts.append(label(x_of(count), bottom + 18, f"{count:,}", "middle"))
            free = x_of(count) + 48
    free = -math.inf
    for engine, line in sorted(lines.items(), key=lambda item: -item[1][max(item[1])]):
        points = [(x_of(count), y_of(cost)) for count, cost in sorted(line.items())]
        colour = BLUE if engine == "billow" else GREY
        free = max(points[-1][1] + 4, free + 12)
        parts += [f'<polyline fill="none" stroke="{colour}" stroke-width="2" '
                  f'points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>',
                  *(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points),
                  label(right + 8, free, engine)]
    return svg(330, max(bottom + 28, int(free) + 8), title, parts)
