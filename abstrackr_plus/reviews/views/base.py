"""What every page of a review shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import render

from abstrackr_plus.refusals import Refusal

from ..models import Member
from ..permissions import Can, member_for, require

View = Callable[..., HttpResponseBase]


def member_page(can: Can = Can.VIEW, *, post: Can | None = None) -> Callable[[View], View]:
    """Turn the URL's `review_id` into the visitor's membership, which becomes the view's second argument.

    A page that viewers can open takes a POST only if `post` says from whom.
    """
    methods = ["GET", "HEAD", "POST"] if post or can is not Can.VIEW else ["GET", "HEAD"]

    def decorate(view: View) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, review_id: int, **kwargs: Any) -> HttpResponseBase:
            member = member_for(request.user, review_id, can)
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            if post and request.method == "POST":
                require(member, post)
            return view(request, member, **kwargs)

        return authorised

    return decorate


def page(request: HttpRequest, member: Member, template: str, /, **context: Any) -> HttpResponse:
    return render(request, template, {"member": member, "review": member.review, **context})


@contextmanager
def shown_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal becomes the form's error, so that what was typed is kept."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(field, str(refusal))
