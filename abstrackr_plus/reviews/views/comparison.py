"""The page on which a lead compares the strategies."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from ..actions.comparison import request_comparison
from ..charts import Chart, Series, line_chart
from ..models import Member
from ..permissions import Can
from ..queries.comparison import Replay, obstacle_to_comparing, replays_of, visible_comparison
from .base import member_page, page


@member_page(Can.LEAD)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        request_comparison(member)
        return redirect("comparison", member.review_id)
    comparison = visible_comparison(member)
    replays = replays_of(comparison) if comparison else []
    return page(
        request,
        member,
        "reviews/comparison.html",
        section="dashboard",
        obstacle=obstacle_to_comparing(member),
        comparison=comparison,
        replays=replays,
        charts=[(replay.name, _recall_chart(replay)) for replay in replays],
    )


def _recall_chart(replay: Replay) -> Chart:
    curve = replay.curve
    return line_chart(
        f"{replay.name} finds 95% of the relevant citations after {curve.read_for_95:,} of {curve.total:,}.",
        [
            Series(replay.name, curve.points()),
            Series("By chance", [(0, 0), (100, 100)], "neutral", dashed=True),
        ],
        x_label="Citations read (%)",
        y_label="Relevant citations found (%)",
    )


urlpatterns = [path("reviews/<int:review_id>/comparison/", compare, name="comparison")]
