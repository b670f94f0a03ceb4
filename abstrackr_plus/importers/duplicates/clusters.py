"""From judged pairs to clusters in which no two records contradict each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..record import Record
from .candidates import candidate_pairs, match_keys
from .traits import Traits, traits_of
from .verdict import Finding, Verdict, explain, judge

# No publication comes in more versions than this; the limit bounds the cost of checking a cluster.
MOST_VERSIONS = 40

Pair = tuple[int, int]


class Match(NamedTuple):
    earlier: int
    later: int
    reason: str


class Duplicates(NamedTuple):
    """Records are named by their positions."""

    clusters: list[int]  # For each record, the first record of its cluster.
    certain: list[Match]  # The links that made the clusters.
    doubtful: list[Match]  # At most one for any two clusters.


def find_duplicates(
    records: Sequence[Record],
    *,
    keys: np.ndarray | None = None,
    first_new: int = 0,
    merged: Iterable[Pair] = (),
    different: Iterable[Pair] = (),
) -> Duplicates:
    """Cluster the records. A caller who has their `match_keys` can pass them.

    Those before `first_new` were compared earlier, and are not compared with each other again. `merged`
    pairs are one already. `different` pairs stay apart, and so does whatever is merged with them.
    """
    traits = cache(lambda position: traits_of(records[position]))
    clustering = _Clustering(traits, merged, different)
    pairs = candidate_pairs(records, match_keys(records) if keys is None else keys, first_new)
    links, doubts = _judge_pairs(pairs, records, traits)
    certain = []
    for pair, verdict in links:
        if clustering.is_settled(*pair):
            continue
        if objection := clustering.objection(*pair):
            reason = f"{explain(verdict)} But compared with another copy, {objection}."
            doubts.append(Match(*pair, reason))
        else:
            clustering.join(*pair)
            certain.append(Match(*pair, explain(verdict)))
    doubtful: dict[frozenset[int], Match] = {}
    for match in doubts:
        if not clustering.is_settled(match.earlier, match.later):
            doubtful.setdefault(frozenset(map(clustering.root, (match.earlier, match.later))), match)
    first: dict[int, int] = {}
    clusters = [first.setdefault(clustering.root(position), position) for position in range(len(records))]
    return Duplicates(clusters, certain, sorted(doubtful.values()))


def _judge_pairs(
    pairs: set[Pair], records: Sequence[Record], traits: Callable[[int], Traits]
) -> tuple[list[tuple[Pair, Verdict]], list[Match]]:
    """Certain pairs, the best supported first, and doubtful ones."""
    links, doubts = [], []
    for pair in sorted(pairs):
        one, other = records[pair[0]], records[pair[1]]
        # The same row of the same export, however little it says.
        repeated = bool(one.source_id) and one.source_id == other.source_id
        verdict = judge(traits(pair[0]), traits(pair[1]), same_id=repeated)
        if verdict.finding is Finding.CERTAIN:
            links.append((pair, verdict))
        elif verdict.finding is Finding.DOUBTFUL:
            doubts.append(Match(*pair, explain(verdict)))
    links.sort(key=lambda link: -sum(filter(None, link[1].fields)))
    return links, doubts


@dataclass(slots=True)
class _Cluster:
    members: list[int]
    apart_from: set[int] = field(default_factory=set)
    versions: set[Traits] | None = None


class _Clustering:
    def __init__(
        self, traits: Callable[[int], Traits], merged: Iterable[Pair], different: Iterable[Pair]
    ) -> None:
        self.traits = traits
        self.clusters: dict[int, _Cluster] = {}
        for one, other in different:
            self._cluster(one).apart_from.add(other)
            self._cluster(other).apart_from.add(one)
        for one, other in merged:
            self.join(one, other)

    def root(self, position: int) -> int:
        return self.clusters[position].members[0] if position in self.clusters else position

    def is_settled(self, one: int, other: int) -> bool:
        """They are one already, or somebody said that they are not."""
        root = self.root(other)
        apart_from = self.clusters[one].apart_from if one in self.clusters else ()
        return self.root(one) == root or any(self.root(position) == root for position in apart_from)

    def objection(self, one: int, other: int) -> str:
        ours, theirs = self._versions(one), self._versions(other)
        if len(ours | theirs) > MOST_VERSIONS:
            return "there are too many versions to be sure"
        linked = (self.traits(one), self.traits(other))
        objections = (
            objection
            for a, b in product(ours - theirs, theirs - ours)
            if (a, b) != linked and (objection := judge(a, b).objection)
            # Only a person merges records that contradict each other, and is not asked again for each copy.
            if not (judge(a, linked[0]).objection or judge(b, linked[1]).objection)
        )
        return min(objections, default="")

    def join(self, one: int, other: int) -> None:
        small, large = sorted((self._cluster(one), self._cluster(other)), key=lambda c: len(c.members))
        if small is large:
            return
        large.members += small.members
        large.apart_from |= small.apart_from
        large.versions = large.versions | small.versions if large.versions and small.versions else None
        self.clusters.update(dict.fromkeys(small.members, large))

    def _cluster(self, position: int) -> _Cluster:
        return self.clusters.setdefault(position, _Cluster([position]))

    def _versions(self, position: int) -> set[Traits]:
        cluster = self._cluster(position)
        if cluster.versions is None:
            cluster.versions = set(map(self.traits, cluster.members))
        return cluster.versions
