import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

import numpy as np
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.terms import read_terms
from abstrackr_plus.importers.text import open_upload
from abstrackr_plus.importers.votes import read_votes
from abstrackr_plus.learning.embeddings import Embedder, EmbeddingsUnavailable, Progress, is_off
from abstrackr_plus.learning.ranker import Learner, Model
from abstrackr_plus.learning.simulation import SHARES_READ, Curve, replay
from abstrackr_plus.learning.stopping import replay_stops
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY, STRATEGIES
from abstrackr_plus.learning.team_replay import RecordedVotes, replay_team
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.labelled import LabelledReview, read_review
from abstrackr_plus.reviews.models import Policy

T = TypeVar("T")
PLOT_FORMATS = (".png", ".svg", ".pdf")


class Command(BaseCommand):
    help = "Replay a fully labelled review with the server's ranker, and say how much reading it saves."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", help="a table of citations with a label on every row")
        add("--label-column", required=True, metavar="C", help="the column that holds 1 or 0")
        add("--start", action="append", metavar="ID,ID", help="citations to read first; one run for each use")
        add("--protocol", metavar="F", help="a text file with the title, question and inclusion criteria")
        add("--terms", metavar="F", help="a table of text,strength with strengths of -2, -1, 1 or 2")
        add("--strategy", choices=STRATEGIES, default=DEFAULT_STRATEGY)
        add("--no-embeddings", action="store_true")
        add("--votes", metavar="F", help="a table of id,reviewer,vote: recorded votes to use as the readers")
        add("--policy", choices=Policy.values, help="how the readers of --votes share the work")
        add("--seed", type=int, default=0, metavar="N", help="draws the votes and the random order")
        add("--plot", type=Path, metavar="F", help="write the recall curves as PNG, SVG or PDF")
        add("--json", action="store_true", help="print each run's order and stops instead of measures")

    def handle(self, *args: Any, **options: Any) -> None:
        _check(options)
        self.options = options
        threadpool_limits(
            1
        )  # As in the server's workers. On many small sums, threads only wait for each other.
        protocol = _read(options["protocol"], _text_of) or ""
        review = _read(options["file"], read_review, options["label_column"], protocol)
        assert review
        terms = _read(options["terms"], read_terms)
        votes = _read(options["votes"], read_votes, review.ids)
        try:
            starts = [review.rows_of([i.strip() for i in ids.split(",")]) for ids in options["start"] or []]
            with self.progress("Embedding") as progress:
                learner = review.learner(
                    self.embedder(), terms=terms, seed=options["seed"], progress=progress
                )
            runs = [self.run(review, learner, start, votes) for start in starts or [[]]]
            self.report(review, runs)
        except EmbeddingsUnavailable as error:
            raise CommandError(f"{error} Use --no-embeddings to go without.") from error
        except (Refusal, OSError) as error:
            raise CommandError(error) from error

    def embedder(self) -> Embedder | None:
        if self.options["no_embeddings"]:
            return None
        if is_off(settings.EMBEDDING_MODEL):
            raise EmbeddingsUnavailable("ABSTRACKR_EMBEDDING_MODEL turns embeddings off.")
        return Embedder(settings.EMBEDDING_MODEL)

    def run(
        self, review: LabelledReview, learner: Learner, start: list[int], votes: RecordedVotes | None
    ) -> dict[str, Any]:
        labels, strategy, team = review.labels, self.options["strategy"], {}
        with self.progress("Screening") as progress:
            if votes:

                def rank(rows: Sequence[int], known: Sequence[bool]) -> Model:
                    progress(len(rows) / len(labels))
                    return learner.fit(rows, known, strategy, held_out=True)

                policy, seed = self.options["policy"], self.options["seed"]
                run = replay_team(rank, labels, votes, policy=policy, seed=seed, start=start)
                order = np.array(run.order)
                team = {"readings": run.readings, "included": [review.ids[row] for row in run.included]}
                outcomes = np.isin(order, run.included)
            else:
                for order in replay(learner, labels, strategy, start=start):
                    progress(len(order) / len(labels))
                outcomes = labels[order]
        drawn = (np.arange(len(order)) >= len(start)) & (strategy != "uncertain")
        stops = replay_stops(outcomes, drawn=drawn)
        return {"order": [review.ids[row] for row in order], "stops": stops, **team}

    def report(self, review: LabelledReview, runs: list[dict[str, Any]]) -> None:
        label_of = dict(zip(review.ids, review.labels.tolist(), strict=True))
        curves = [Curve.of(np.array([label_of[i] for i in run["order"]])) for run in runs]
        if self.options["json"]:
            self.stdout.write(json.dumps({"runs": runs}))
        else:
            relevant = review.labels.sum()
            self.stdout.write(f"{len(review.ids):,} citations, {relevant:,} relevant")
            for number, (run, curve) in enumerate(zip(runs, curves, strict=True), 1):
                self.stdout.write(f"Run {number}: {_measures([curve])}")
                for rule, read in run["stops"].items():
                    self.stdout.write(f"  The {rule} rule {_stop(read, curve)}.")
                if "readings" in run:
                    found = sum(label_of[i] for i in run["included"])
                    made = f"{run['readings']:,} readings ({run['readings'] / curve.total:.2f} a citation)"
                    self.stdout.write(
                        f"  The team made {made} and included {found / relevant:.1%} of the relevant."
                    )
            if len(runs) > 1:
                self.stdout.write(f"Mean:  {_measures(curves)}")
        if self.options["plot"]:
            _plot(curves, self.options["plot"])

    @contextmanager
    def progress(self, what: str) -> Iterator[Progress]:
        layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
        with tqdm(
            desc=what, total=1, bar_format=layout, delay=0.5, leave=False, disable=self.options["json"]
        ) as bar:
            yield lambda share: bar.update(share - bar.n)


def _check(options: dict[str, Any]) -> None:
    if bool(options["votes"]) != bool(options["policy"]):
        raise CommandError("--votes and --policy go together.")
    if options["seed"] < 0:
        raise CommandError("--seed must be 0 or more.")
    if options["plot"] and options["plot"].suffix.lower() not in PLOT_FORMATS:
        raise CommandError(f"The name given to --plot must end in one of {', '.join(PLOT_FORMATS)}.")


def _read(path: str | None, reader: Callable[..., T], *arguments: Any) -> T | None:
    try:
        return None if path is None else reader(path, *arguments)
    except (UnreadableFile, Refusal) as error:
        raise CommandError(f"{path}: {error}") from error


def _text_of(path: str) -> str:
    with open_upload(path) as upload:
        return "\n".join(line.strip() for line in upload.lines())


def _measures(curves: list[Curve]) -> str:
    recalls = (f"at {share}% read {mean(c.recall(share) for c in curves):.1%}" for share in SHARES_READ)
    wss, loss = mean(curve.wss for curve in curves), mean(curve.loss for curve in curves)
    return f"WSS@95 {wss:.3f}, loss {loss:.4f}, recall {', '.join(recalls)}"


def _stop(read: int | None, curve: Curve) -> str:
    if read is None:
        return "allows no early stop"
    recall = np.mean(curve.found_at <= read)
    return f"allows a stop after {read:,} ({read / curve.total:.0%}), at {recall:.1%} recall"


def _plot(curves: list[Curve], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for number, curve in enumerate(curves, 1):
        axes.step(*zip(*curve.points(), strict=True), where="post", label=f"Run {number}")
    axes.plot([0, 100], [0, 100], ":", color="grey", label="Random order")
    axes.set(xlabel="Citations read (%)", ylabel="Relevant citations found (%)", xlim=(0, 100), ylim=(0, 101))
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=150)
