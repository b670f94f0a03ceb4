"""Each module of `views` and `api` brings the routes of its own subject."""

import pkgutil
from importlib import import_module
from types import ModuleType

from django.urls import URLPattern, include, path

from . import api, views


def routes_of(package: ModuleType) -> list[URLPattern]:
    modules = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [route for module in modules for route in getattr(import_module(module.name), "urlpatterns", [])]


urlpatterns = [path("api/reviews/", include(routes_of(api))), *routes_of(views)]
