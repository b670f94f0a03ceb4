from django.urls import path

from abstrackr_plus.operations import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("administration/work/", views.background_work, name="background_work"),
    path("administration/work/<str:kind>/<int:work_id>/retry/", views.retry_work, name="retry_work"),
]
