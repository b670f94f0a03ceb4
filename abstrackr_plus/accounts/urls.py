from allauth.account import views as allauth_views
from django.conf import settings
from django.urls import include, path, re_path, reverse_lazy
from rest_framework.routers import SimpleRouter

from abstrackr_plus.accounts import admin, api
from abstrackr_plus.accounts.views import administration, entrance, profile

router = SimpleRouter(use_regex_path=False)
router.register("tokens", api.Tokens, "api-token")
router.register("site/invitations", api.SiteInvitations, "api-site-invitation")

# django-allauth's views are named one by one: its pages for adding addresses would bypass confirmation.
accounts = [
    path("login/", entrance.SignIn.as_view(), name="account_login"),
    path("logout/", allauth_views.logout, name="account_logout"),
    path("inactive/", allauth_views.account_inactive, name="account_inactive"),
    path("signup/", entrance.register, name="account_signup"),
    path("invitation/<slug:secret>/", entrance.follow_invitation, name="site_invitation"),
    path("password/change/", allauth_views.password_change, name="account_change_password"),
    path("password/set/", allauth_views.password_set, name="account_set_password"),
    path("password/reset/", entrance.reset_password, name="account_reset_password"),
    path("password/reset/done/", allauth_views.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]{1,10})-(?P<key>[-\w]+)/$",
        entrance.ChoosePassword.as_view(success_url=reverse_lazy("account_login")),
        name="account_reset_password_from_key",
    ),
    path("profile/", profile.profile, name="profile"),
    path("confirm/", profile.send_confirmation, name="send_confirmation"),
    path("confirm/<str:key>/", profile.confirm_address, name="confirm_address"),
    path("tokens/", profile.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", profile.revoke_token, name="revoke_token"),
]
if settings.OIDC_NAME:
    accounts.append(path("oidc/", include("abstrackr_plus.accounts.single_sign_on")))

urlpatterns = [
    path("accounts/", include(accounts)),
    path("admin/", admin.site.urls),
    path("administration/", administration.administration, name="administration"),
    path("administration/registration/", administration.set_registration, name="set_registration"),
    path(
        "administration/invitations/<int:invitation_id>/revoke/",
        administration.revoke_invitation,
        name="revoke_site_invitation",
    ),
    path("api/me/", api.Profile.as_view(), name="api-profile"),
    path("api/site/", api.Site.as_view(), name="api-site"),
    path("api/", include(router.urls)),
]
