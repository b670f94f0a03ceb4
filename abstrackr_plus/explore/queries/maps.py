"""A drawn map, coloured by what one member may know."""

import zlib
from typing import Any

import numpy as np

from abstrackr_plus.learning.exploring.design import DESIGNS
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.queries.blinding import is_blind

from ..models import Map
from .index import Index
from .statuses import STATUSES, statuses

POINT = np.dtype([("id", "<i8"), ("x", "<u2"), ("y", "<u2"), ("region", "u1")])
EXTENT = 65535


def is_current(drawn: Map, member: Member) -> bool:
    """A map that learned from decisions is withheld once its owner may see fewer of them."""
    fits_corpus = drawn.corpus_key == member.review.corpus_key
    return fits_corpus and (drawn.member_id is None or drawn.blind == is_blind(member))


def status_codes(member: Member, index: Index) -> np.ndarray:
    """For each row, the place of its status in STATUSES."""
    codes, known = np.zeros(len(index), np.uint8), statuses(member)
    for code, status in enumerate(STATUSES):
        codes[index.rows_of(pk for pk in known if known[pk] == status)] = code
    return codes


def statuses_key(codes: np.ndarray) -> int:
    return zlib.crc32(codes.tobytes())


def picture(drawn: Map, member: Member) -> dict[str, Any]:
    points = np.frombuffer(drawn.points, POINT)
    index = Index(member.review)
    rows, found = index.locate(points["id"].tolist())
    points, codes, designs = points[found], status_codes(member, index)[rows], index.designs.kinds[rows]
    columns = {name: points[name] for name in ("id", "x", "y", "region")} | {
        "status": codes,
        "design": designs,
    }
    return {
        "laid_out": drawn.laid_out,
        "behind": drawn.member_id is not None and drawn.statuses_key != statuses_key(codes),
        "statuses": STATUSES,
        "designs": DESIGNS,
        "points": {name: column.tolist() for name, column in columns.items()},
        "regions": [
            _region(terms, points[inside], codes[inside])
            for number, terms in enumerate(drawn.region_terms)
            for inside in [points["region"] == number]
        ],
    }


def _region(terms: list[str], points: np.ndarray, codes: np.ndarray) -> dict[str, Any]:
    x, y = (int(np.median(points[axis])) if len(points) else 0 for axis in "xy")
    return {"terms": terms, "x": x, "y": y, "size": len(points), "read": int(np.count_nonzero(codes))}
