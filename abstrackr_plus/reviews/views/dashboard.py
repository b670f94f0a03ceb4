"""The dashboard and its charts."""

from bisect import bisect_right
from collections import Counter
from datetime import timedelta
from itertools import accumulate, pairwise
from math import ceil

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone
from django.utils.dateformat import format as format_date

from abstrackr_plus.learning.records import STOP_RECORDS

from ..charts import Chart, Series, bar_chart, line_chart
from ..models import Member, Outcome
from ..queries.activity import Day
from ..queries.dashboard import dashboard_for
from .base import member_page, page

MOST_BARS = 40
TILES = (Outcome.INCLUDED, Outcome.EXCLUDED, Outcome.PENDING, Outcome.CONFLICT, Outcome.UNSCREENED)


@member_page()
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    figures = dashboard_for(member)
    tiles = [*TILES, Outcome.NOT_SCREENED] if figures.outcomes[Outcome.NOT_SCREENED] else TILES
    charts = {}
    if figures.included_at is not None and figures.read:
        charts["Recall curve"] = recall_curve(figures.included_at, figures.read)
        charts["Relevant per hundred read"] = per_hundred(figures.included_at, figures.read)
    if figures.days:
        if not figures.blind:
            charts["Progress"] = progress(figures.days)
        charts["Your pace" if figures.blind else "Pace"] = pace(figures.days)
    return page(
        request,
        member,
        "reviews/dashboard/dashboard.html",
        figures=figures,
        stopping=figures.stopping,
        tiles=[(outcome, outcome.label, figures.outcomes[outcome]) for outcome in tiles],
        charts=charts,
        records=STOP_RECORDS,
    )


def recall_curve(included_at: list[int], read: int) -> Chart:
    found = len(included_at)
    points = [(0, 0), *((at, count) for count, at in enumerate(included_at, 1)), (read, found)]
    last = f" The last came after {included_at[-1]:,}." if found else ""
    return line_chart(
        f"{found:,} of the {read:,} citations read were included.{last}",
        [Series("Included", points, "relevant")],
        x_label="Citations read",
        y_label="Included",
    )


def per_hundred(included_at: list[int], read: int) -> Chart:
    size = 100 * ceil(read / 100 / MOST_BARS)
    bars = []
    # A last handful joins the bar before it, where one inclusion cannot tower over the rest.
    for start, end in pairwise([*range(0, max(read - size // 2, 1), size), read]):
        found = bisect_right(included_at, end) - bisect_right(included_at, start)
        bars.append((f"{end:,}", 100 * found / (end - start)))
    return bar_chart(
        f"Included per hundred read: {bars[0][1]:.0f} at first, and {bars[-1][1]:.0f} most recently.",
        bars,
        x_label="Citations read",
        y_label="Included per hundred",
        tone="relevant",
    )


def progress(days: list[Day]) -> Chart:
    first = days[0].date
    points = [(0, 0)]
    for day, total in zip(days, accumulate(day.first_readings for day in days), strict=True):
        number = (day.date - first).days
        points += [(number, total - day.first_readings), (number + 1, total)]
    today = (timezone.localdate() - first).days + 1
    points.append((max(today, points[-1][0]), points[-1][1]))
    return line_chart(
        f"The team has read {points[-1][1]:,} citations since {format_date(first, 'j F Y')}.",
        [Series("Citations read", points)],
        x_label=f"Days since {format_date(first, 'j M Y')}",
        y_label="Citations read",
    )


def pace(days: list[Day]) -> Chart:
    first = days[0].date
    span = (max(timezone.localdate(), days[-1].date) - first).days + 1
    step = 1 if span <= MOST_BARS else 7 * ceil(span / 7 / MOST_BARS)
    counts: Counter[int] = Counter()
    for day in days:
        counts[(day.date - first).days // step] += day.decisions
    bars = [(format_date(first + timedelta(n * step), "j M"), counts[n]) for n in range(ceil(span / step))]
    period = {1: "a day", 7: "a week"}.get(step, f"in {step // 7} weeks")
    return bar_chart(
        f"Decisions {period}: {bars[-1][1]:,} most recently, and {max(counts.values()):,} at most.",
        bars,
        x_label="",
        y_label=f"Decisions {period}",
    )


urlpatterns = [path("reviews/<int:review_id>/dashboard/", dashboard, name="dashboard")]
