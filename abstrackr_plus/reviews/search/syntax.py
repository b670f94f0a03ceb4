"""From what someone types in the search box to an FTS5 query, in which their words are always quoted."""

import re
import unicodedata

from abstrackr_plus.refusals import Refusal

OPERATORS = ("AND", "OR", "NOT")
# A shorter word is nearly always an abbreviation, and would match the start of far too many others.
SHORTEST_STEM = 4
DEEPEST_BRACKETS = 10

_TOKEN = re.compile(r'["“”][^"“”]*["“”]\*?|[()]|[^\s()"“”]+')
_LINK = re.compile(r"https?://(?:(?:dx\.)?doi\.org|pubmed\.ncbi\.nlm\.nih\.gov)/|\b(?:doi|pmid): ?", re.I)
_MALFORMED = "AND, OR and NOT each need a word on both sides, and brackets must pair up."


def to_fts(query: str) -> str:
    """Empty if there is no word. Without an operator, brackets are punctuation, as in a pasted title."""
    tokens = _TOKEN.findall(_LINK.sub("", unicodedata.normalize("NFC", query)))
    syntax = (*OPERATORS, "(", ")") if any(token in OPERATORS for token in tokens) else ()
    parts: list[str] = []
    depth, after_operand = 0, False
    for token in tokens:
        if token not in syntax and not any(map(str.isalnum, token)):
            continue
        if token == "NOT" and parts[-1:] == ["AND"]:
            parts[-1] = token
            continue
        joins_or_closes = token in syntax and token != "("
        depth += (token == "(") - (token == ")")
        if (joins_or_closes and not after_operand) or not 0 <= depth <= DEEPEST_BRACKETS:
            raise Refusal(_MALFORMED)
        if after_operand and not joins_or_closes:
            parts.append("AND")
        parts.append(token if token in syntax else _phrase(token))
        after_operand = token not in (*OPERATORS, "(")
    if parts and (depth or not after_operand):
        raise Refusal(_MALFORMED)
    return " ".join(parts)


def _phrase(token: str) -> str:
    is_stem = token.endswith("*") or (token.isalpha() and len(token) >= SHORTEST_STEM)
    return '"' + token.strip('"“”*') + '"' + "*" * is_stem
