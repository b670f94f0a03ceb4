from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_q.models import Failure

from abstrackr_plus.accounts.requests import administrator_only
from abstrackr_plus.operations.health import check_health
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.models import Status

MOST_SHOWN = 100
CHECK_NAMES = {
    "database": "Database",
    "disk": "Free disk space",
    "queue": "Task queue",
    "main_workers": "Ranking workers",
    "slow_workers": "Import workers",
    "embeddings_workers": "Embedding worker",
}


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    checks = check_health()
    healthy = all(checks.values())
    return JsonResponse({"healthy": healthy, **checks}, status=200 if healthy else 503)


@administrator_only
def background_work(request: HttpRequest) -> HttpResponse:
    failed = sorted(
        background.failed_work(), key=lambda work: work.finished_at or work.created_at, reverse=True
    )
    context = {
        "checks": {CHECK_NAMES[name]: passed for name, passed in check_health().items()},
        "failed": [(work._meta.verbose_name, work._meta.label_lower, work) for work in failed[:MOST_SHOWN]],
        "crashes": Failure.objects.order_by("-stopped")[:10],
    }
    return render(request, "operations/background_work.html", context)


@administrator_only
@require_POST
def retry_work(request: HttpRequest, kind: str, work_id: int) -> HttpResponse:
    kinds = {model._meta.label_lower: model for model in background.kinds_of_work()}
    if (
        kind not in kinds
        or not kinds[kind]._default_manager.filter(pk=work_id, status=Status.FAILED).exists()
    ):
        raise Http404
    background.request(kinds[kind], work_id)
    messages.success(request, "The work is queued again.")
    return redirect("background_work")
