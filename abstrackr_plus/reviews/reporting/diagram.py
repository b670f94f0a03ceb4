"""The flow diagram as a file."""

import io
import threading
from collections.abc import Callable
from typing import Any

from lxml import etree

from abstrackr_plus.importers.writers.tables import write_csv

from . import fonts
from .boxes import Boxes
from .layout import WHITE, Point, Text, lay_out

TITLE = "PRISMA 2020 flow diagram"
SVG = "http://www.w3.org/2000/svg"
STROKE = 0.75
CORNER = 5
PNG_DPI = 300
LONGEST_PNG_SIDE = 6000
# PDFium must never run in two threads at once.
PDFIUM = threading.Lock()


def as_svg(boxes: Boxes) -> bytes:
    figure = lay_out(boxes)
    size = {"width": f"{figure.width:g}pt", "height": f"{figure.height:g}pt"}
    root = etree.Element(f"{{{SVG}}}svg", size, nsmap={None: SVG})  # type: ignore[dict-item]
    root.set("viewBox", f"0 0 {figure.width:g} {figure.height:g}")
    root.set("font-family", "Arial, Helvetica, sans-serif")
    root.set("font-size", str(fonts.SIZE))

    def add(tag: str, text: str | None = None, **attributes: Any) -> None:
        values = {name.replace("_", "-"): _svg_value(value) for name, value in attributes.items()}
        etree.SubElement(root, f"{{{SVG}}}{tag}", values).text = text

    add("title", TITLE)
    add("rect", width=figure.width, height=figure.height, fill=WHITE)
    for box in figure.rectangles:
        look = {"stroke": "black", "stroke_width": STROKE} if box.fill == WHITE else {"rx": CORNER}
        add("rect", **box._asdict(), **look)
    for arrow in figure.arrows:
        shaft, head = _shaft_and_head(arrow)
        add("polyline", points=shaft, fill="none", stroke="black", stroke_width=STROKE)
        add("polygon", points=head)
    for text in figure.texts:
        style = {"text_anchor": "middle", "font_weight": "bold"} if text.heading else {}
        turn = {"transform": f"rotate(-90 {text.x:g} {text.y:g})"} if text.turned else {}
        add("text", text.text, x=text.x, y=text.y, **style, **turn)
    return etree.tostring(root, xml_declaration=True, encoding="utf-8", pretty_print=True)


def as_pdf(boxes: Boxes) -> bytes:
    """One page of the figure's own size, ready to be placed."""
    from reportlab.pdfgen.canvas import Canvas

    figure, file = lay_out(boxes), io.BytesIO()
    canvas = Canvas(
        file, (figure.width, figure.height), bottomup=0, invariant=1, initialFontName=fonts.REGULAR
    )
    canvas.setTitle(TITLE)
    canvas.setLineWidth(STROKE)
    for box in figure.rectangles:
        canvas.setFillColor(box.fill)
        if box.fill == WHITE:
            canvas.rect(*box[:4])
        else:
            canvas.roundRect(*box[:4], CORNER, stroke=0, fill=1)
    canvas.setFillColor("black")
    for arrow in figure.arrows:
        for points, is_head in zip(_shaft_and_head(arrow), (False, True), strict=True):
            path = canvas.beginPath()
            path.moveTo(*points[0])
            for point in points[1:]:
                path.lineTo(*point)
            canvas.drawPath(path, stroke=not is_head, fill=is_head)
    for text in figure.texts:
        _draw_text(canvas, text)
    canvas.save()
    return file.getvalue()


def as_png(boxes: Boxes) -> bytes:
    import pypdfium2

    content, file = as_pdf(boxes), io.BytesIO()
    with PDFIUM, pypdfium2.PdfDocument(content) as document:
        scale = min(PNG_DPI / 72, LONGEST_PNG_SIDE / max(document[0].get_size()))
        bitmap = document[0].render(scale=scale)
        bitmap.to_pil().save(file, "PNG", dpi=(72 * scale, 72 * scale), compress_level=3)
        bitmap.close()
    return file.getvalue()


def as_csv(boxes: Boxes) -> bytes:
    note = [("Note", boxes.note, "", None)] if boxes.note else []
    return b"".join(write_csv(("part", "box", "item", "n"), [*boxes.rows(), *note]))


FORMATS: dict[str, Callable[[Boxes], bytes]] = {"svg": as_svg, "pdf": as_pdf, "png": as_png, "csv": as_csv}


def _svg_value(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(f"{x:g},{y:g}" for x, y in value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _shaft_and_head(arrow: list[Point]) -> tuple[list[Point], list[Point]]:
    (from_x, from_y), (x, y) = arrow[-2:]
    across, down = (x > from_x) - (x < from_x), (y > from_y) - (y < from_y)
    base_x, base_y = x - 7 * across, y - 7 * down
    head = [(x, y), (base_x + 3 * down, base_y + 3 * across), (base_x - 3 * down, base_y - 3 * across)]
    return [*arrow[:-1], (base_x, base_y)], head


def _draw_text(canvas: Any, text: Text) -> None:
    canvas.saveState()
    canvas.translate(text.x, text.y)
    canvas.rotate(-90 * text.turned)
    if text.heading:
        canvas.setFont(fonts.BOLD, fonts.SIZE)
        canvas.drawCentredString(0, 0, text.text)
    else:
        line = canvas.beginText(0, 0)
        for font, run in fonts.runs(text.text):
            line.setFont(font, fonts.SIZE)
            line.textOut(run)
        canvas.drawText(line)
    canvas.restoreState()
