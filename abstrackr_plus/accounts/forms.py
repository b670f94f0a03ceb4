from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.contrib.auth import password_validation

from abstrackr_plus.accounts.models import MAX_EXPERIENCE, Token, User
from abstrackr_plus.accounts.registration import TAKEN


class SignInForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = ""
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)


class ProfileForm(forms.ModelForm):
    name = forms.CharField(max_length=150, help_text="As your teams will see it.")
    experience = forms.IntegerField(
        label="How many systematic reviews have you done?",
        min_value=0,
        max_value=MAX_EXPERIENCE,
        help_text="Borderline citations go to someone with more experience.",
    )

    class Meta:
        model = User
        fields = ["name", "experience"]


class RegistrationForm(forms.Form):
    name = ProfileForm.base_fields["name"]
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))
    password = forms.CharField(
        strip=False,
        help_text="At least 10 characters.",
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    experience = ProfileForm.base_fields["experience"]

    def clean_email(self) -> str:
        email = User.objects.normalize_email(self.cleaned_data["email"])
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError(TAKEN)
        return email


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What will use it?"}


class InvitationForm(forms.Form):
    email = forms.EmailField(
        max_length=254,
        required=False,
        help_text="Optional. If you give one, send the link to that address only.",
    )
