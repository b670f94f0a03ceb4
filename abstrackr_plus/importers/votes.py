"""Several people's recorded votes on the citations of one review."""

from collections.abc import Sequence

from abstrackr_plus.importers.decisions import read_label
from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.tables import read_columns
from abstrackr_plus.importers.text import Source


def read_votes(source: Source, ids: Sequence[str]) -> dict[int, dict[str, str]]:
    """Return {position in `ids`: {reviewer: label}}. Blanks are skipped; a reviewer's last vote stands."""
    positions = {source_id: position for position, source_id in enumerate(ids)}
    votes: dict[int, dict[str, str]] = {}
    for row in read_columns(source, ["id", "reviewer", "vote"]):
        source_id, reviewer, vote = (cell.strip() for cell in row.cells)
        label = read_label(vote)
        if label is None:
            raise UnreadableFile(f"Line {row.line}: {vote[:40]!r} is not a vote. Use 1, 0 or borderline.")
        if label and not reviewer:
            raise UnreadableFile(f"Line {row.line}: the vote names no reviewer.")
        if label and source_id in positions:
            votes.setdefault(positions[source_id], {})[reviewer.casefold()] = label
    if not votes:
        raise UnreadableFile("No vote is on a citation of this review. The two files' id columns must match.")
    return votes
