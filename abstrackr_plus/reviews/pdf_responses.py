"""How a stored PDF reaches a member's browser."""

from django.http import FileResponse, Http404

from .models.full_text import FullText


def pdf_response(pdf: FullText | None) -> FileResponse:
    """Unlike every page, it may be shown in a frame of this site. It is only ever taken for a PDF."""
    if pdf is None or not pdf.file or not pdf.file.storage.exists(str(pdf.file)):
        raise Http404("This report has no PDF.")
    name = "".join(filter(str.isprintable, pdf.name))
    name = name if name.lower().endswith(".pdf") else f"{name}.pdf"
    headers = {
        "Content-Security-Policy": "frame-ancestors 'self'",
        "X-Frame-Options": "SAMEORIGIN",
        "Cache-Control": "private, no-store",
    }
    return FileResponse(pdf.file.open("rb"), filename=name, content_type="application/pdf", headers=headers)
