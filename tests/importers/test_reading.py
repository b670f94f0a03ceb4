import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.importers import reading, text
from abstrackr_plus.importers.errors import MappingNeeded, UnreadableFile
from abstrackr_plus.importers.limits import MAX_FIELD_CHARACTERS, MAX_RECORD_CHARACTERS
from abstrackr_plus.importers.record import Record, Skipped

from .helpers import as_file, format_of, read, titles, workbook
from .samples import SAMPLES, STUDY

SAVED_AS = {
    "plain": lambda sample: sample.encode(),
    "byte-order mark": lambda sample: sample.encode("utf-8-sig"),
    "Windows": lambda sample: sample.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": lambda sample: sample.encode("utf-16"),
    "UTF-16 without a mark": lambda sample: sample.encode("utf-16-le"),
    "old Mac line ends": lambda sample: sample.replace("\n", "\r").encode(),
    "doubled returns": lambda sample: sample.replace("\n", "\r\r\n").encode(),
    "empty lines": lambda sample: ("\n" + sample.replace("\n", "\n\n")).encode(),
    "trailing spaces": lambda sample: sample.replace("\n", "  \n").encode(),
    "no last line end": lambda sample: sample.rstrip().encode(),
    "a title above": lambda sample: f"Search of 3 May, final\n\n{sample}".encode(),
    "gzip": lambda sample: gzip.compress(sample.encode()),
}


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_gives_the_same_record_however_it_was_saved(format):
    for name, save in SAVED_AS.items():
        content = save(SAMPLES[format])
        assert (name, format_of(content), read(content)) == (name, format, [STUDY])


@pytest.mark.parametrize("format", SAMPLES)
def test_joined_files_give_all_their_records_wherever_the_blocks_end(format, monkeypatch):
    content = SAMPLES[format].replace("\n", "\r\n").encode("utf-8-sig") * 40
    for size in (1500, 1502, 1526):
        monkeypatch.setattr(text, "BLOCK_BYTES", size)
        assert read(content) == [STUDY] * 40


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    content = "id,title\n" + "1,Plain English words and nothing else\n" * 8000 + "2,Sjögren’s syndrome\n"
    assert titles(content.encode(encoding))[-1] == "Sjögren’s syndrome"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Sjögren’s", "cp1252"), ("Ͱ", "utf-8"), ("针灸治疗失眠的随机对照试验", "gb18030")],
)
def test_a_few_characters_are_enough_to_tell_the_encoding(title, encoding):
    assert titles(f"title\n{title}\n".encode(encoding)) == [title]


def test_progress_rises_to_one_and_a_borrowed_file_stays_open():
    file = as_file(SAMPLES["RIS"] * 2000)
    with reading.open_citations(file) as citations:
        progress = [citations.progress() for _ in citations]
    assert progress == sorted(progress)
    assert 0 < progress[0] < progress[-1] == 1
    assert not file.closed


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"Dear Ann,\nthe search is done, at last, I think.\nBest wishes\nBo\n", "not a citation format"),
        (b"<html><body>Please sign in</body></html>", "not a citation format"),
        (bytes(range(256)) * 20, "not a"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"\xd0\xcf\x11\xe0 old Excel", "Save it as XLSX"),
        (b"PK\x03\x04 broken", "damaged"),
        (gzip.compress(b"id,title\n1,One\n", mtime=0)[:-6], "damaged"),
        (b"id,title\n", "no citations"),
        (b"<xml><records></records></xml>", "no citations"),
    ],
)
def test_what_is_no_citation_file_is_refused_with_a_reason(content, reason):
    with pytest.raises(UnreadableFile, match=reason) as refusal:
        read(content)
    assert not isinstance(refusal.value, MappingNeeded)


def test_a_field_that_quotes_another_format_does_not_change_the_format():
    assert titles('id,title,notes\n1,One,"see\nTY  - JOUR\nER  - "\n') == ["One"]
    assert titles('Article Title,Abstract\nOne,"the <records> element"\n') == ["One"]
    assert titles("TY  - JOUR\nTI  - One\nN1  - see\n@article{x,\nPMID- 5\nER  - \n") == ["One"]


def test_a_record_with_too_long_a_field_is_reported_and_the_rest_read():
    longest = "x" * MAX_FIELD_CHARACTERS
    kept, skipped, _ = read(f"title,abstract\nOne,{longest}\nTwo,{longest}x\nThree,\n")
    assert kept.abstract == longest
    assert skipped == Skipped(3, "Its abstract field is longer than 200,000 characters.")


@pytest.mark.parametrize("start", ["TY  - JOUR\nAB  - ", "<xml><records><record>", "@article{a,\n"])
def test_a_record_that_never_ends_is_refused(start):
    with pytest.raises(UnreadableFile, match="never ends"):
        read(start + ("x" * 999 + "\n") * (MAX_RECORD_CHARACTERS // 1000 + 2))


def test_too_many_records_or_bytes_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_RECORDS", 2)
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 100)
    assert len(read("1\n2\n")) == 2
    for content, reason in [
        ("1\n2\n3\n", "more than 2"),
        ("1" * 101, "larger"),
        (gzip.compress(b"1" * 101), "larger"),
    ]:
        with pytest.raises(UnreadableFile, match=reason):
            read(content)


def test_pubmed_ids_may_be_typed_in_any_way_and_a_wrong_one_is_reported():
    items = read(
        "PMID\n 101, 102;103\nPMID: 104\nhttps://pubmed.ncbi.nlm.nih.gov/105/\nPMC106\n107[pmid] OR 108"
    )
    assert [item.pmid for item in items if isinstance(item, Record)] == [
        "101",
        "102",
        "103",
        "104",
        "105",
        "107",
        "108",
    ]
    assert all(item.needs_fetching for item in items if isinstance(item, Record))
    assert [item for item in items if isinstance(item, Skipped)] == [
        Skipped(5, "“PMC106” is not a PubMed ID.")
    ]


def test_numbers_in_a_heading_or_another_column_are_not_pubmed_ids():
    assert [getattr(item, "pmid", None) for item in read("Search of 3 May\n101\n102\n")] == [
        None,
        "101",
        "102",
    ]
    assert [record.pmid for record in read("id,pmid\n1,101\n2,102\n")] == ["101", "102"]


PIECES = [
    *'\n\n",;\t{}<>&\\%@=#\0\r ',
    "TY  - ",
    "ER  - ",
    "</record>",
    "<record>",
    "&#0;",
    "\\frac",
    "9" * 30,
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(PIECES) | st.text(max_size=4))
)


def gives_records_or_a_reason(content):
    try:
        items = read(content, decisions=True)
    except UnreadableFile as refusal:
        return bool(str(refusal))
    return all(isinstance(item, Skipped) or "\\x00" not in repr(item).replace("\\\\", "") for item in items)


@pytest.mark.parametrize("format", SAMPLES)
@given(edits=EDITS)
def test_damaged_text_gives_records_or_a_reason(format, edits):
    content = SAMPLES[format] * 2
    for place, length, piece in edits:
        at = int(place * len(content))
        content = content[:at] + piece + content[at + length :]
    assert gives_records_or_a_reason(content)


@given(st.binary(max_size=300))
def test_any_bytes_give_records_or_a_reason(content):
    assert gives_records_or_a_reason(content)


@given(st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_gives_records_or_a_reason(place, noise):
    file = io.BytesIO(workbook(Results=[["Title", "Year"], ["One", 2020]]))
    file.seek(int(place * len(file.getvalue())))
    file.write(noise)
    assert gives_records_or_a_reason(file.getvalue())
