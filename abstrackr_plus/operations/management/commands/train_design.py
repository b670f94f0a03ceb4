import hashlib
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np

from abstrackr_plus.explore.actions.designs import use_classifier
from abstrackr_plus.explore.design_labels import Example, read_examples
from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.learning.corpus import read_corpus
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.design import DESIGNS, shipped_classifier
from abstrackr_plus.learning.exploring.design_training import (
    areas_under_curve,
    cross_validated_chances,
    train,
)
from abstrackr_plus.operations.commands import OperatorCommand
from abstrackr_plus.operations.migrating import migrate_safely
from abstrackr_plus.refusals import Refusal

FEWEST_OF_A_DESIGN = 10


class Command(OperatorCommand):
    help = "Train the study-design classifier on tables of title, abstract, keywords and design."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
        parser.add_argument("--output", type=Path, help="write the weights here and leave the site as it is")
        parser.add_argument("--credit", action="append", default=[], help="who labelled each FILE, in turn")
        parser.add_argument("--reset", action="store_true", help="go back to the shipped classifier")

    def handle(self, files: list[Path], output: Path | None, credit: list[str], reset: bool, **_: Any) -> str:
        if reset == bool(files) or (reset and output):
            raise Refusal("Name the tables to train on, or give --reset alone.")
        if credit and len(credit) != len(files):
            raise Refusal("Give --credit once for each table, or not at all.")
        if reset:
            migrate_safely()
            use_classifier(None)
            return "This site uses the shipped classifier again."
        documents, kinds = _read(files)
        provenance = {
            "trained_by": "abstrackr-plus train_design",
            "tables": [_describe(*source) for source in zip(files, credit or [""] * len(files), strict=True)],
            "citations": {name: int((kinds == kind).sum()) for kind, name in enumerate(DESIGNS)},
            "cross_validated_auc": areas_under_curve(cross_validated_chances(documents, kinds), kinds),
        }
        classifier = train(documents, kinds, provenance)
        self.stdout.write(json.dumps(provenance, indent=1))
        if output:
            output.write_text(classifier.to_json(), encoding="utf-8")
            return f"The weights are in {output}."
        shipped = areas_under_curve(shipped_classifier().chances(read_corpus(documents)), kinds)
        self.stdout.write(f"The shipped classifier's AUC on the same citations: {json.dumps(shipped)}")
        migrate_safely()
        use_classifier(classifier)
        return "This site now uses the new classifier. To go back, give --reset."


def _read(files: list[Path]) -> tuple[list[Document], np.ndarray]:
    """Each citation once, since a copy in another fold would flatter the cross-validation."""
    distinct: dict[str, Example] = {}
    for path in files:
        try:
            distinct |= {example.document.passage: example for example in read_examples(path)}
        except UnreadableFile as error:
            raise Refusal(f"{path.name}: {error}") from error
    kinds = np.array([example.kind for example in distinct.values()], np.int64)
    counts = np.bincount(kinds, minlength=len(DESIGNS))
    if counts.min() < FEWEST_OF_A_DESIGN:
        found = ", ".join(f"{count} {name}" for name, count in zip(DESIGNS, counts, strict=True))
        raise Refusal(f"Training needs {FEWEST_OF_A_DESIGN} citations of each design, and found {found}.")
    return [example.document for example in distinct.values()], kinds


def _describe(path: Path, credit: str) -> dict[str, str]:
    with path.open("rb") as file:
        return {
            "name": path.name,
            "sha256": hashlib.file_digest(file, "sha256").hexdigest(),
            "credit": credit,
        }
