import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from abstrackr_plus.learning.embeddings import Embedder
from tests.learning.topical import invented, write_embedding_model

DOCUMENTS, LABELS = invented(30)
ROWS = [
    f"c{n},{d.title},{d.abstract},{int(label)}"
    for n, (d, label) in enumerate(zip(DOCUMENTS, LABELS, strict=True))
]


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ABSTRACKR_CACHE_DIR", str(tmp_path / "cache"))

    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines))
        return name

    write("review.csv", "id,title,abstract,label", *ROWS)
    return write


def simulate(*options, embeddings=False):
    out = StringIO()
    options += () if embeddings else ("--no-embeddings",)
    call_command("simulate", "review.csv", "--label-column", "label", *options, stdout=out)
    return json.loads(out.getvalue())["runs"] if "--json" in options else out.getvalue()


def test_each_start_gives_a_run_that_holds_every_row_even_a_blank_or_repeated_one(write):
    write("review.csv", "id,title,abstract,label", *ROWS, "blank,,,0", "again" + ROWS[0][2:])
    first, second = simulate("--start", "c5,c0", "--start", "c11, c1", "--json")
    assert (first["order"][:2], second["order"][:2]) == (["c5", "c0"], ["c11", "c1"])
    assert len(set(first["order"])) == len(first["order"]) == 32
    assert {"c11", "c17", "c23", "c29"} <= set(first["order"][:9])
    assert first["stops"].keys() == {"conservative", "calibrated"}


def test_a_cold_run_starts_from_the_protocol_or_the_terms(write):
    (run,) = simulate("--protocol", write("protocol.txt", DOCUMENTS[17].passage), "--json")
    assert run["order"][0] == "c17"
    terms = write("terms.csv", "Text;Strength", f"{DOCUMENTS[8].title.upper()};+2", ";", "knee;-1.0")
    assert simulate("--terms", terms, "--strategy", "terms", "--json")[0]["order"][0] == "c8"


def test_it_prints_the_measures_and_draws_the_curve(tmp_path):
    printed = simulate("--start", "c5,c0", "--plot", "recall.svg")
    assert all(
        measure in printed for measure in ("30 citations, 5 relevant", "WSS@95 0.", "at 50% read 100.0%")
    )
    assert "Relevant citations found" in (tmp_path / "recall.svg").read_text()


def test_recorded_votes_stand_in_for_the_readers(write):
    votes = write("votes.csv", "id,reviewer,vote", "c5,Ann,0", "c5,Bo,0", "c11,Ann,")
    (single,), (dual,) = (simulate("--votes", votes, "--policy", p, "--json") for p in ("single", "dual"))
    assert (single["readings"], dual["readings"]) == (30, 60)
    assert set(single["included"]) == {"c11", "c17", "c23", "c29"}


def test_embeddings_are_cached_by_content_and_a_damaged_cache_is_rebuilt(settings, tmp_path, monkeypatch):
    settings.EMBEDDING_MODEL = write_embedding_model(tmp_path / "model")
    first = simulate("--json", embeddings=True)
    next(tmp_path.rglob("*.sqlite3")).write_bytes(b"damaged" * 1000)
    assert simulate("--json", embeddings=True) == first
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    assert simulate("--json", embeddings=True) == first
    assert embedded == ["test"]


@pytest.mark.parametrize("model", ["off", "/no/such/folder"])
def test_it_fails_if_embeddings_cannot_be_had(settings, model):
    settings.EMBEDDING_MODEL = model
    with pytest.raises(CommandError, match="--no-embeddings"):
        simulate(embeddings=True)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS, ["--start", "c1,c99"], "No row has the id 'c99'"),
        (ROWS, ["--policy", "dual"], "go together"),
        (ROWS, ["--terms", "review.csv"], "review.csv: .*text"),
        (ROWS, ["--protocol", "missing.txt"], "missing.txt: .*cannot be opened"),
        (ROWS, ["--plot", "recall.doc"], "must end in"),
        ([*ROWS, "c0,Again,,1"], [], "2 rows have the id 'c0'"),
        ([*ROWS, "last,Unlabelled,,"], [], "Line 32: 'label' must be 1 or 0"),
        (ROWS[:5], [], "Every row is irrelevant"),
    ],
)
def test_bad_input_is_named(write, rows, options, message):
    write("review.csv", "id,title,abstract,label", *rows)
    with pytest.raises(CommandError, match=message):
        simulate(*options)
