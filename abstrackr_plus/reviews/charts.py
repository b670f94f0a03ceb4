"""Lay out a line or bar chart for the template `reviews/chart.html`, which draws it as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10

WIDTH, HEIGHT = 440, 240
LEFT, RIGHT, TOP, BOTTOM = 48, 424, 24, 200
MOST_POINTS = 400
MOST_BAR_LABELS = 5


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[tuple[float, float]]
    tone: str = "accent"  # a colour class of the stylesheet
    dashed: bool = False


@dataclass(frozen=True)
class Tick:
    at: int
    text: str


@dataclass(frozen=True)
class Mark:
    path: str
    style: str
    name: str


@dataclass(frozen=True)
class Chart:
    description: str  # what a screen reader says in its place
    x_label: str
    y_label: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    marks: list[Mark]
    legend: Sequence[Series] = field(default_factory=list)

    width, height, left, right, bottom = WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM


class Axis:
    """A scale from zero to the first round number that holds `highest`."""

    def __init__(self, highest: float, start: int, end: int) -> None:
        rough = max(highest, 1) / 5
        unit = 10 ** max(floor(log10(rough)), 0)
        self.step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        self.steps = max(ceil(highest / self.step), 1)
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * value / (self.step * self.steps)

    def ticks(self) -> list[Tick]:
        return [Tick(round(self(n * self.step)), f"{n * self.step:,}") for n in range(self.steps + 1)]


def line_chart(description: str, series: Sequence[Series], *, x_label: str, y_label: str) -> Chart:
    """Both axes start at zero and have whole ticks, so give shares as percentages."""
    points = [point for line in series for point in line.points]
    across = Axis(max((x for x, _ in points), default=0), LEFT, RIGHT)
    up = Axis(max((y for _, y in points), default=0), BOTTOM, TOP)
    marks = [
        Mark(
            "M" + "L".join(f"{across(x):.1f},{up(y):.1f}" for x, y in thinned(line.points)),
            f"line {line.tone}{' dashed' if line.dashed else ''}",
            line.name,
        )
        for line in series
        if line.points
    ]
    legend = series if len(series) > 1 else []
    return Chart(description, x_label, y_label, across.ticks(), up.ticks(), marks, legend)


def bar_chart(
    description: str, bars: Sequence[tuple[str, float]], *, x_label: str, y_label: str, tone: str = "accent"
) -> Chart:
    up = Axis(max((value for _, value in bars), default=0), BOTTOM, TOP)
    slot = (RIGHT - LEFT) / max(len(bars), MOST_BAR_LABELS)
    marks, ticks = [], []
    for position, (name, value) in enumerate(bars):
        outline = f"M{LEFT + slot * (position + 0.1):.1f},{BOTTOM}V{up(value):.1f}h{slot * 0.8:.2f}V{BOTTOM}z"
        marks.append(Mark(outline, f"bar {tone}", f"{name}: {value:,.0f}"))
        if position % ceil(len(bars) / MOST_BAR_LABELS) == 0:
            ticks.append(Tick(round(LEFT + slot * (position + 0.5)), name))
    return Chart(description, x_label, y_label, ticks, up.ticks(), marks)


def thinned(points: Sequence[tuple[float, float]]) -> Sequence[tuple[float, float]]:
    if len(points) <= MOST_POINTS:
        return points
    return [*points[: -1 : ceil(len(points) / MOST_POINTS)], points[-1]]
