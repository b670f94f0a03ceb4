"""A whole review: its archive, its deletion, and bringing either back."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from abstrackr_plus.accounts.requests import SignedInRequest
from abstrackr_plus.refusals import Refusal

from ..actions import archives, deletion
from ..models import Member
from ..permissions import Can
from .base import member_page, page


@member_page(Can.LEAD)
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        return archives.export_archive(member, unblind="unblind" in request.POST)
    return page(
        request,
        member,
        "reviews/archives/export.html",
        section="settings",
        unblinds=archives.would_unblind(member),
    )


def import_archive(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        if not (files := request.FILES.getlist("file")):
            raise Refusal("Choose the archive’s file.")
        return redirect("archive-import", archives.start_archive_import(request.user, files[0]).pk)
    context = {"earlier": request.user.archive_imports.all()[:10], "upload_limit": settings.MAX_UPLOAD_BYTES}
    return render(request, "reviews/archives/import.html", context)


def archive_import(request: SignedInRequest, archive_id: int) -> HttpResponse:
    work = get_object_or_404(request.user.archive_imports, pk=archive_id)
    if "HX-Request" in request.headers and not work.under_way:
        return HttpResponseClientRefresh()
    return render(request, "reviews/archives/importing.html", {"work": work})


@member_page(Can.LEAD)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        return page(request, member, "reviews/archives/delete.html", section="settings")
    deletion.delete_review(member, request.POST.get("title", ""))
    messages.success(request, "The review is deleted. Its leads can bring it back from here for 30 days.")
    return redirect("deleted-reviews")


def deleted(request: SignedInRequest) -> HttpResponse:
    reviews = [(lead.review, deletion.purged_on(lead.review)) for lead in deletion.restorable(request.user)]
    return render(request, "reviews/archives/deleted.html", {"reviews": reviews})


@require_POST
def restore(request: SignedInRequest, deleted_id: int) -> HttpResponse:
    review = deletion.restore_review(request.user, deleted_id)
    messages.success(request, "The review is back, as it was.")
    return redirect("review", review.pk)


urlpatterns = [
    path("reviews/<int:review_id>/archive/", export, name="archive"),
    path("reviews/<int:review_id>/delete/", delete, name="delete-review"),
    path("reviews/archives/", import_archive, name="import-archive"),
    path("reviews/archives/<int:archive_id>/", archive_import, name="archive-import"),
    path("reviews/deleted/", deleted, name="deleted-reviews"),
    path("reviews/deleted/<int:deleted_id>/restore/", restore, name="restore-review"),
]
