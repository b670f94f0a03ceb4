"""Where the diagram's boxes, words and arrows go. Measures are in points, from the top left."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .boxes import Box, Boxes, Line
from .fonts import SIZE, printable, text_width

WIDTH = 190
PREVIOUS_WIDTH = 140
PADDING = 8
LEADING = 11
BETWEEN_ITEMS = 2.5
INDENT = 9
GAP = 26
MARGIN = 10
BAND = 20
WHITE, GOLD, GREY, BLUE = "#ffffff", "#ffd966", "#e3e3e3", "#bdd7ee"

Point = tuple[float, float]


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str = WHITE

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class Text(NamedTuple):
    x: float
    y: float
    text: str
    # A heading is bold and centred. One that is turned reads upwards.
    heading: bool = False
    turned: bool = False


@dataclass
class Figure:
    width: float = 0
    height: float = 0
    rectangles: list[Rectangle] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    arrows: list[list[Point]] = field(default_factory=list)

    def box(self, box: Box, x: float, top: float, height: float, width: float = WIDTH) -> Rectangle:
        lines = _wrapped(box, width)
        first = top + (height - lines[-1].y - LEADING) / 2 + SIZE
        self.texts += [Text(x + PADDING + line.x, first + line.y, line.text) for line in lines]
        self.rectangles.append(Rectangle(x, top, width, height))
        return self.rectangles[-1]

    def band(self, text: str, band: Rectangle) -> None:
        (x, y), turned = band.centre, band.height > band.width
        self.rectangles.append(band)
        self.texts.append(
            Text(x + SIZE / 3, y, text, True, True) if turned else Text(x, y + SIZE / 3, text, True)
        )

    def down(self, upper: Rectangle, lower: Rectangle) -> None:
        """Straight down, or down and then across into the nearer side."""
        x, (_, y) = upper.centre[0], lower.centre
        end = (
            [(x, lower.y)]
            if lower.x < x < lower.right
            else [(x, y), (lower.x if x < lower.x else lower.right, y)]
        )
        self.arrows.append([(x, upper.bottom), *end])


def lay_out(boxes: Boxes) -> Figure:
    figure = Figure()
    left = MARGIN + BAND + 12
    first = left + (PREVIOUS_WIDTH + GAP if boxes.previous else 0)
    rows = _rows(boxes)
    ends = [
        _column(figure, boxes, number, first + number * 2 * (WIDTH + GAP), rows)
        for number in range(len(boxes.columns))
    ]
    last = included = figure.box(boxes.included, first, *rows[4])
    for end in ends:
        figure.down(end, included)
    if boxes.previous:
        last = figure.box(boxes.total, first, *rows[5])
        figure.band("Previous studies", Rectangle(left, MARGIN, PREVIOUS_WIDTH, BAND, GREY))
        figure.down(figure.box(boxes.previous, left, *rows[0], PREVIOUS_WIDTH), last)
        figure.down(included, last)
    for name, start, end_row in (("Identification", 0, 0), ("Screening", 1, 3), ("Included", 4, -1)):
        top = rows[start][0]
        figure.band(name, Rectangle(MARGIN, top, BAND, sum(rows[end_row]) - top, BLUE))
    figure.width = max(rectangle.right for rectangle in figure.rectangles) + MARGIN
    figure.height = last.bottom + MARGIN
    if boxes.note:
        figure.height += 2 * LEADING
        figure.texts.append(Text(MARGIN, figure.height - MARGIN, boxes.note))
    return figure


def _rows(boxes: Boxes) -> list[tuple[float, float]]:
    """The top and height of each row. The first and the fifth leave room for the phase's name."""
    heights = [
        max(_height(box) for column in boxes.columns for box in column.steps[row] or [[]]) for row in range(4)
    ]
    heights[0] = max(heights[0], _height(boxes.previous, PREVIOUS_WIDTH), 76)
    heights += [max(_height(box), 54) for box in (boxes.included, boxes.total) if box]
    rows, top = [], MARGIN + BAND + 14.0
    for height in heights:
        rows.append((top, height))
        top += height + GAP
    return rows


def _column(
    figure: Figure, boxes: Boxes, number: int, x: float, rows: list[tuple[float, float]]
) -> Rectangle:
    """Draw one route, and return its last box."""
    column = boxes.columns[number]
    figure.band(column.heading, Rectangle(x, MARGIN, 2 * WIDTH + GAP, BAND, GREY if number else GOLD))
    drawn: list[Rectangle] = []
    for step, (top, height) in zip(column.steps, rows, strict=False):
        if step is None:
            continue
        own = _height(step.main) if drawn else height
        main = figure.box(step.main, x, top + (height - own) / 2, own)
        if drawn:
            figure.down(drawn[-1], main)
        if step.leaving:
            own = _height(step.leaving) if drawn else height
            beside = figure.box(step.leaving, main.right + GAP, top + (height - own) / 2, own)
            figure.arrows.append([(main.right, main.centre[1]), (beside.x, main.centre[1])])
        drawn.append(main)
    return drawn[-1]


def _height(box: Box, width: float = WIDTH) -> float:
    return max([LEADING + BETWEEN_ITEMS, *(line.y for line in _wrapped(box, width))]) + LEADING + 2 * PADDING


def _wrapped(box: Box, width: float) -> list[Text]:
    """Each printed line, placed from the first. What runs over from an item of a list hangs below it."""
    lines, y = [], 0.0
    for line in box:
        x: float = line.indent * INDENT
        text = ""
        hanging = x + (INDENT / 2 if line.indent else 0)
        # The same for every line, so that the pieces of a word that was cut never share one.
        room = width - 2 * PADDING - hanging
        for word in _words(line, room):
            if text and text_width(f"{text} {word}") > room:
                lines.append(Text(x, y, text))
                x, y, text = hanging, y + LEADING, word
            else:
                text = f"{text} {word}".strip()
        lines.append(Text(x, y, text))
        y += LEADING + BETWEEN_ITEMS
    return lines


def _words(line: Line, room: float) -> list[str]:
    """The count is one word, and a word too long for a line is cut."""
    introduces = line.text.endswith(":") and line.n is not None
    words = []
    for word in printable(line.text.removesuffix(":") if introduces else line.text).split():
        words.append("")
        for letter in word:
            if text_width(words[-1] + letter) > room:
                words.append("")
            words[-1] += letter
    return words if line.n is None else [*words, f"(n = {line.n:,}){':' * introduces}"]
