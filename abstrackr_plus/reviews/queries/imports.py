"""What the pages and the API look up about an import."""

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from ..models import Import, Member


def find_import(member: Member, import_id: int) -> Import:
    return get_object_or_404(member.review.imports.listed(), pk=import_id)


def original_file(member: Member, import_id: int) -> FileResponse:
    source = find_import(member, import_id)
    if not source.file:
        raise Http404("This import has no file.")
    upload = source.file.open("rb")
    return FileResponse(
        upload, as_attachment=True, filename=source.name, content_type="application/octet-stream"
    )
