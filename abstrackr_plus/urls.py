from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from abstrackr_plus import errors

urlpatterns = [
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("api/docs/", TemplateView.as_view(template_name="api_docs.html"), name="api_docs"),
    path("", include("abstrackr_plus.reviews.urls")),
    path("", include("abstrackr_plus.explore.urls")),
    path("", include("abstrackr_plus.extraction.urls")),
    path("", include("abstrackr_plus.accounts.urls")),
    path("", include("abstrackr_plus.operations.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
