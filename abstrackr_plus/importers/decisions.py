"""Screening decisions that other tools, or people, left in a file."""

import re
from collections.abc import Sequence

from .errors import UnreadableFile
from .record import Record
from .tables import Table, column_key

RELEVANT, BORDERLINE, IRRELEVANT = "relevant", "borderline", "irrelevant"
DECISION_PREFIX = "decision: "
"""Our own exports name a reviewer's column so, and are read back by it."""
REMARK_PREFIX = "[Abstrackr Plus] "
"""In formats without columns, each such cell is a line of the notes: this, the column, " = " and the cell."""

_WORDS = {
    **dict.fromkeys(("1", "relevant", "include", "included", "yes", "y", "i", "true", "accept"), RELEVANT),
    **dict.fromkeys(("borderline", "maybe", "unsure", "unclear", "uncertain", "?"), BORDERLINE),
    **dict.fromkeys(("0", "-1", "irrelevant", "not relevant", "exclude", "excluded"), IRRELEVANT),
    **dict.fromkeys(("no", "n", "e", "false", "reject"), IRRELEVANT),
    **dict.fromkeys(("", "-", "na", "n/a", "nan", "null", "none", "undecided", "unscreened", "pending"), ""),
    **dict.fromkeys(("conflict", "not_screened", "duplicate"), ""),
}
_ABSTRACKR = _WORDS | {"0": BORDERLINE, "o": "", "x": ""}
_ASREVIEW = _WORDS | {"-1": ""}
_ASREVIEW_COLUMNS = ("asreviewlabel", "included", "labelincluded", "finalincluded")
_ABSTRACKR_OTHER = re.compile(r"labeled[_ ]?at|.* notes \(", re.I)
_RAYYAN = re.compile(r"RAYYAN-INCLUSION: *\{([^{}]*)\}(?: *\| *)?")
_RAYYAN_VOTE = re.compile(r'"([^"]+)" *=> *"(\w+)"')
_RAYYAN_REMARKS = re.compile(r"(?:RAYYAN-(?:LABELS|EXCLUSION-REASONS)|USER-NOTES):.*")
_OWN_REMARK = re.compile(rf"^{re.escape(REMARK_PREFIX)}(.+?) = (.*)", re.M)
_ASREVIEW_NOTE = re.compile(r"ASReview_(relevant|irrelevant|not_seen)")


def read_label(text: str) -> str | None:
    """One of the three labels, an empty text for no decision, or None for a word that we do not know."""
    word = _word(text)
    if ";" in word and set(word.split("; ")) <= {RELEVANT, BORDERLINE, IRRELEVANT}:
        return BORDERLINE  # in our exports, one reader who decided two duplicates differently
    return _WORDS.get(word)


def take_noted_decisions(record: Record) -> dict[str, str]:
    """Take decisions out of the notes, where Rayyan, ASReview and we put them: they would unblind readers."""
    notes = record.notes
    if "RAYYAN-" not in notes and "ASReview_" not in notes and REMARK_PREFIX not in notes:
        return {}
    own = dict(_OWN_REMARK.findall(notes))
    notes = _OWN_REMARK.sub("", notes)
    votes = _RAYYAN_VOTE.findall(" ".join(_RAYYAN.findall(notes)))
    votes += [("ASReview", word) for word in _ASREVIEW_NOTE.findall(notes)]
    votes += [(name, word) for column, word in own.items() if (name := _reader_of(column))]
    rest = _ASREVIEW_NOTE.sub("", _RAYYAN_REMARKS.sub("", _RAYYAN.sub("", notes)))
    stray = " " if rest == notes else " |;"
    record.notes = "\n".join(text for line in rest.split("\n") if (text := line.strip(stray)))
    labels = {name: label for name, word in votes if (label := read_label(word))}
    return _settled(labels, read_label(own.get("outcome", "")) or "")


def _reader_of(column: str) -> str:
    return column[len(DECISION_PREFIX) :] if column.lower().startswith(DECISION_PREFIX) else ""


def _settled(labels: dict[str, str], agreed: str) -> dict[str, str]:
    """A team's last word stands in for the disagreement that it settled."""
    return {"Consensus": agreed} if agreed and set(labels.values()) != {agreed} else labels


def is_abstrackr_export(table: Table) -> bool:
    return {"internalid", "consensus"} <= {column_key(column) for column in table.columns}


class DecisionColumns:
    """Reads each screener's decision from a row: from the `named` columns, or else from known ones."""

    def __init__(self, table: Table, named: Sequence[str] = ()) -> None:
        self.words = _ABSTRACKR if is_abstrackr_export(table) else _WORDS
        self.numbers_seen: set[tuple[str, str]] = set()
        self.consensus: int | None = None
        keys = [column_key(column) for column in table.columns]
        if named:
            self.screeners = {name: table.position(name) for name in named}
        elif self.words is _ABSTRACKR:
            self.consensus = keys.index("consensus")
            later = list(enumerate(table.columns))[self.consensus + 1 :]
            self.screeners = {name: at for at, name in later if not _ABSTRACKR_OTHER.match(name)}
        elif key := next((key for key in _ASREVIEW_COLUMNS if key in keys), None):
            by_asreview = any(key.startswith("asreview") for key in keys)
            self.words = _ASREVIEW if by_asreview else _WORDS
            self.screeners = {"ASReview" if by_asreview else table.columns[keys.index(key)]: keys.index(key)}
        else:
            self.screeners = {
                name: at for at, column in enumerate(table.columns) if (name := _reader_of(column))
            }
            self.consensus = keys.index("outcome") if self.screeners and "outcome" in keys else None

    def read(self, line: int, cells: list[str]) -> dict[str, str]:
        labels = {
            name: label
            for name, at in self.screeners.items()
            if (label := self._label(line, name, cells[at]))
        }
        if self.consensus is None:
            return labels
        return _settled(labels, self._label(line, "consensus", cells[self.consensus]))

    def _label(self, line: int, column: str, cell: str) -> str:
        word = _word(cell)
        if word not in self.words and read_label(cell):
            return BORDERLINE
        if word not in self.words:
            raise UnreadableFile(
                f"Line {line}: “{cell[:40]}” in the column “{column}” is not a decision. "
                "Use include, maybe or exclude, or 1 and 0, and leave the cell empty for none."
            )
        if self.words is _WORDS and word in ("0", "-1"):
            self.numbers_seen.add((column, word))
            if {(column, "0"), (column, "-1")} <= self.numbers_seen:
                raise UnreadableFile(
                    f"Line {line}: the column “{column}” holds both 0 and -1, which tools use differently. "
                    "Replace the numbers with include, maybe and exclude."
                )
        return self.words[word]


def _word(text: str) -> str:
    return re.sub(r"[.,]0*$", "", text.strip().casefold().replace("−", "-"))
