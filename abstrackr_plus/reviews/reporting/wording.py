"""Numbers, lists and dates as a journal prints them."""

from collections.abc import Iterable
from datetime import date, datetime

from django.utils import dateformat, timezone

SPELLED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def number(count: int) -> str:
    return SPELLED[count] if count < len(SPELLED) else f"{count:,}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{number(count)} {noun if count == 1 else plural or f'{noun}s'}"


def were(count: int) -> str:
    return "was" if count == 1 else "were"


def listed(items: Iterable[str]) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def day(moment: date) -> str:
    return dateformat.format(timezone.localdate(moment) if isinstance(moment, datetime) else moment, "j F Y")
