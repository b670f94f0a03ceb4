"""Titles without what databases add to them, and how two of them relate."""

import re
import string
import unicodedata
from enum import IntEnum

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein, Indel

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "λ": "lambda",
    "μ": "mu", "ω": "omega",
}  # fmt: skip
LETTERS = str.maketrans(GREEK | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
ACCENTS = re.compile("[\u0300-\u036f]")
PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
WORD = re.compile(r"[^\W_]+")
MARKUP = re.compile(r"</?[a-zA-Z]{1,6}>")
CITED_NOTICE = re.compile(
    r"\[(?:erratum (?:appears )?in|retraction in|(?:re)?published|reprint in"
    r"|update (?:of|in)|see comment|comment in).*",
    re.IGNORECASE,
)
# "[Review] [53 refs]", "[French]", "(Structured abstract)".
ADDITIONS = re.compile(
    r"(?<=.{8})\[[^\[\]]*\][ .]*(?=\[|$)|\((?:structured|provisional) abstract\)|\(author'?s transl\)",
    re.IGNORECASE,
)
NOTICES = {
    "correction": re.compile(
        r"\b(?:errat(?:um|a)\b|corrigend)|\(vol \d+, pg"
        r"|^\W*(?:(?:author|publisher)'?s? )?corrections?(?: ?[:.\[(\"'-]| to\b| for:|$)"
        r"|[:.\[(-] ?correction\W*$"
        # Embase and Scopus title a correction with the paper's title and its reference.
        r"|\(\d{4}\) \d+[^()]{0,12}(?:\(\d+\) )?\(\w+(?:-\w+)?\)"
    ),
    "retraction": re.compile(
        r"^\W*(?:retraction(?: ?:| not(?:e|ice)\b)|notice of retraction|expression of concern)"
        r"|[\[(]retraction of"
    ),
    "reply": re.compile(
        r"\b(?:reply|replies|rejoinder)\b|\bauthors?'?s? respon[sd]|^\W*(?:in )?response(?: ?:| to\b)"
        r"|[:.-] response\W*$"
    ),
    "comment": re.compile(
        r"^\W*(?:re ?:|(?:an? |editorial |invited )?comment(?:s|ary)?\b|letter\b|discussion\b)"
        r"|[:.-] (?:an? |editorial |invited )?(?:comment(?:s|ary)?|discussion)(?: on\b|\W*$)"
    ),
}
ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
SPELLED = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
NUMERALS = ROMAN | SPELLED
PART = re.compile(r"\b(?:part|pt|teil|partie|parte) (\d+|[a-d]\b)")
DIGITS = re.compile(r"\d+")
# Here an "a" is no article.
LETTERED = re.compile(r"\b(?:hepatitis|vitamin|influenza|ha?emophilia|toxin|type|group|class) a\b")
FILLERS = frozenset({"a", "an", "and", "the", "of", "in", "on", "for", "to", "s", "amp"})
# Words that differ by one of these beginnings are opposites, not misspellings.
CONTRASTS = ("hypo", "hyper", "intra", "inter", "micro", "macro", "non", "un", "in", "ir", "ab", "fe", "a")


class Likeness(IntEnum):
    UNRELATED = 0
    REWORDED = 1
    SHORTENED = 2
    RESPELLED = 3
    SAME = 4


def plain_words(text: str) -> list[str]:
    """Lower-case words, without accents or punctuation."""
    if text.isascii():
        return text.lower().encode().translate(PUNCTUATION).decode().split()
    return WORD.findall(ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(LETTERS))


def title_words(title: str) -> list[str]:
    title = title[:600]
    if "<" in title:
        title = MARKUP.sub("", title)
    if "[" in title or title.endswith((")", ").")):
        title = ADDITIONS.sub(_keep_part, CITED_NOTICE.sub("", title))
    return plain_words(title)


def _keep_part(addition: re.Match[str]) -> str:
    return addition[0] if addition[0].lower().startswith("[part") else " "


def notice_kind(title: str, publication_types: list[str]) -> str:
    """Whether this is a correction, retraction, reply or comment, which repeat another paper's title."""
    if any("erratum" in kind.lower() for kind in publication_types):
        return "correction"
    title = CITED_NOTICE.sub("", title[:600]).lower().replace("’", "'").replace("–", "-").replace("—", "-")
    return next((kind for kind, pattern in NOTICES.items() if pattern.search(title)), "")


def likeness(one: tuple[str, ...], other: tuple[str, ...]) -> Likeness:
    short, long = sorted(("".join(one), "".join(other)), key=len)
    if not short:
        return Likeness.UNRELATED
    if short == long:
        return Likeness.SAME
    if fuzz.ratio(short, long, score_cutoff=85) and _only_spelling_differs(one, other):
        return Likeness.RESPELLED
    if len(short) >= 12 and (long.startswith(short) or long.endswith(short)):
        return Likeness.SHORTENED
    similar = fuzz.token_set_ratio(" ".join(one), " ".join(other), score_cutoff=80)
    return Likeness.REWORDED if similar else Likeness.UNRELATED


def numbered_apart(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Part I and part II, type 1 and type 2, or one part and the whole."""
    if "".join(one) == "".join(other):
        return False
    left, right = (" ".join(NUMERALS.get(word, word) for word in words) for words in (one, other))
    if PART.findall(left) != PART.findall(right):
        return True
    ours, theirs = set(DIGITS.findall(left)), set(DIGITS.findall(right))
    return bool(ours - theirs and theirs - ours)


def _only_spelling_differs(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if LETTERED.findall(" ".join(one)) != LETTERED.findall(" ".join(other)):
        return False
    changes: list[tuple[list[str], list[str]]] = [([], [])]
    for step in Indel.opcodes(one, other):
        if step.tag == "equal":
            changes.append(([], []))
        else:
            changes[-1][0].extend(one[step.src_start : step.src_end])
            changes[-1][1].extend(other[step.dest_start : step.dest_end])
    return all(_same_words(left, right) for left, right in changes)


def _same_words(left: list[str], right: list[str]) -> bool:
    if "".join(left) == "".join(right):
        return True
    one, other = ("".join(NUMERALS.get(w, w) for w in words if w not in FILLERS) for words in (left, right))
    if one == other:
        return True
    shortest = min(len(one), len(other))
    if shortest < 5 or DIGITS.findall(one) != DIGITS.findall(other) or _stem(one) == _stem(other):
        return False
    if one in (prefix + other for prefix in CONTRASTS) or other in (prefix + one for prefix in CONTRASTS):
        return False
    return DamerauLevenshtein.distance(one, other) <= (2 if shortest >= 12 else 1)


def _stem(word: str) -> str:
    return next((word.removeprefix(prefix) for prefix in CONTRASTS if word.startswith(prefix)), word)
