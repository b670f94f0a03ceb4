"""Django's admin, for accounts only."""

from typing import Any

from allauth.account.decorators import secure_admin_login
from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from abstrackr_plus.accounts.mail import reset_path
from abstrackr_plus.accounts.models import User

FIELDS = ("email", "name", "experience", "email_confirmed", "is_active", "is_superuser")

# A site of our own, so that libraries' tables (schedules that run any function, say) stay out of it.
site = admin.AdminSite()
site.site_header = site.site_title = "Abstrackr Plus"
site.index_title = "Accounts"
site.site_url = "/administration/"
site.enable_nav_sidebar = False
site.disable_action("delete_selected")
# The admin's own sign-in form is not throttled.
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]


class AccountForm(forms.ModelForm):
    def clean_email(self) -> str:
        return User.objects.normalize_email(self.cleaned_data["email"])


@admin.register(User, site=site)
class AccountAdmin(admin.ModelAdmin):
    form = AccountForm
    fields = FIELDS
    list_display = [*FIELDS, "last_login"]
    list_filter = ["is_active", "is_superuser", "email_confirmed"]
    search_fields = ["email", "name"]
    ordering = ["email"]
    actions = ["issue_reset_link", "deactivate"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_placeholder=False)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody can lock themselves out, so the site always keeps an administrator."""
        return ["is_active", "is_superuser"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Decisions name the person who made them, so an account is deactivated instead."""
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
        obj.save()
        if not change:
            self.issue_reset_link(request, User.objects.filter(pk=obj.pk))

    @admin.action(description="Issue a link for choosing a new password")
    def issue_reset_link(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        for account in accounts:
            link = request.build_absolute_uri(reset_path(account))
            text = "Send this link to {} only. It works once, within three days: <code>{}</code>"
            self.message_user(request, format_html(text, account.email, link))
            self.log_change(request, account, "Issued a password link.")

    @admin.action(description="Deactivate, keeping their decisions")
    def deactivate(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        count = accounts.exclude(email=request.user.get_username()).update(is_active=False)
        self.message_user(request, f"Accounts deactivated: {count}.", messages.SUCCESS)
