"""The filters that the citation list and the exports take, in pages and in the API alike."""

from typing import Any

from django import forms
from django.http import QueryDict

from abstrackr_plus.refusals import Refusal

from .models import Design, Label, Member, Outcome
from .queries.citations import Selection, sources, tag_names

ANY = [("", "Any")]
ONLY_AT_FULL_TEXT = (Outcome.NOT_RETRIEVED, Outcome.NOT_SOUGHT)
ONLY_AT_ABSTRACT = (Outcome.NOT_SCREENED, Outcome.DUPLICATE, Outcome.NOT_SOUGHT)


class OutcomesField(forms.MultipleChoiceField):
    """A page offers one outcome at a time; an address may name several."""

    def __init__(self, *, but: tuple[str, ...], **options: Any) -> None:
        choices = [choice for choice in Outcome.choices if choice[0] not in but]
        super().__init__(choices=ANY + choices, required=False, widget=_OneOfSeveral, **options)

    def to_python(self, value: Any) -> list[str]:
        return [name for text in super().to_python(value) or () for name in text.split(",") if name]


class _OneOfSeveral(forms.Select):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(data.getlist(name))


def _number(label: str, largest: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=largest, **options)


class SelectionForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=2000, widget=forms.SearchInput)
    outcome = OutcomesField(but=ONLY_AT_FULL_TEXT)
    full_text_outcome = OutcomesField(but=ONLY_AT_ABSTRACT, label="Full-text outcome")
    reviewer = _number("Decided by", 2**63 - 1, widget=forms.Select)
    decision = forms.ChoiceField(label="Decided as", required=False, choices=ANY + Label.choices)
    tag = forms.CharField(required=False, widget=forms.Select)
    year_from = _number("From year", 9999)
    year_to = _number("To year", 9999)
    source = _number("Source", 2**63 - 1, widget=forms.Select)
    design = forms.ChoiceField(label="Study design", required=False, choices=ANY + Design.choices)
    order = forms.ChoiceField(
        required=False,
        choices=[
            ("imported", "As imported"),
            ("newest", "Newest first"),
            ("oldest", "Oldest first"),
            ("title", "By title"),
        ],
    )
    no_abstract = forms.BooleanField(label="Only without an abstract", required=False)
    duplicates = forms.BooleanField(label="Include duplicates", required=False)

    def offer(self, member: Member) -> "SelectionForm":
        """Fill the lists with this review's people, tags and imports."""
        team = member.review.members.select_related("user")
        tags = sorted({*tag_names(member), self.data.get("tag", "")} - {""})
        offered: dict[str, list[tuple[int | str, str]]] = {
            "reviewer": [(one.pk, str(one)) for one in team if one.screens or one.has_screened],
            "tag": [(name, name) for name in tags],
            "source": [
                (one.pk, f"{one.database} ({one.name})" if one.database else one.name)
                for one in sources(member)
            ],
        }
        for name, choices in offered.items():
            self.fields[name].widget.choices = [*ANY, *choices]
        return self

    def clean(self) -> None:
        first, last = self.cleaned_data.get("year_from"), self.cleaned_data.get("year_to")
        if first and last and first > last:
            self.add_error("year_to", "It is before the first year.")

    @property
    def narrows(self) -> list[str]:
        """The names of the conditions that leave citations out."""
        return [name for name in self.fields if name not in ("order", "duplicates") and self.data.get(name)]

    @property
    def goes_beyond_search(self) -> bool:
        return bool(set(self.narrows) - {"q", "outcome"} or self.data.get("duplicates"))


def selection_from(query: QueryDict, **defaults: str) -> Selection:
    data = query.copy()
    for name, value in defaults.items():
        data.setdefault(name, value)
    for name in ("no_abstract", "duplicates"):  # a checkbox takes any other text for yes
        if data.get(name, "").lower() in ("0", "no", "off"):
            data[name] = "false"
    return Selection(**cleaned(SelectionForm(data)))


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data
