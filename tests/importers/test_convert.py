import json

import pytest
from django.core.management import CommandError, call_command

from .samples import SAMPLES, STUDY


def test_convert_prints_every_files_records_and_reports_the_skipped(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(SAMPLES["MEDLINE"], encoding="utf-8")
    (tmp_path / "b.txt").write_text("Titel;Nr\nEins;1\n;2\n")
    call_command("convert", tmp_path / "a.txt", tmp_path / "b.txt", "--to=jsonl", "--column=title=Titel")
    output = capsys.readouterr()
    first, second = map(json.loads, output.out.splitlines())
    assert (first["id"], first["authors"], first["year"]) == ("31000001", STUDY.authors, 2019)
    assert second["title"] == "Eins"
    assert "b.txt: skipped line 3" in output.err


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "cannot be opened"),
        ("Titel;Nr\nEins;1\n", "--column"),
        ("id,title\n1,\n", "None of its records"),
    ],
)
def test_convert_says_why_it_cannot(tmp_path, capsys, content, reason):
    if content:
        (tmp_path / "a.csv").write_text(content)
    with pytest.raises(CommandError, match=reason):
        call_command("convert", tmp_path / "a.csv", "--to=ris")
