"""Citations in a table: which column holds which field, in the words of the vendors that we know."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from ..cleaning import FIELDS, GROUP_AUTHOR, build_record, noted_pmid, page_range
from ..decisions import DecisionColumns, is_abstrackr_export
from ..delimited import Row
from ..errors import MappingNeeded, UnreadableFile
from ..record import Record, Skipped
from ..tables import Table, column_key
from . import web_of_science

# Headers as column_key leaves them. Of several, the first that holds anything in a row is used.
_HEADERS = {
    "source_id": "sourceid id recordid key referenceid refid recordnumber covidence eid pui utuniquewosid "
    "centralid nctnumber trialid",
    "title": "title articletitle documenttitle primarytitle titleprimary itemtitle papertitle titles ti t1 "
    "studytitle scientifictitle publictitle",
    "abstract": "abstract abstractnote abstracttext abstracts notesabstract ab n2 originalabstract "
    "briefsummary",
    "authors": "authors author authornames authorsprimary firstauthors authorfullnames au a1 "
    "contributors authorshipsauthordisplayname",
    "journal": "journal journalname journaltitle sourcetitle publicationtitle journalbook periodicalfull "
    "secondarytitle periodicalabbrev pubtitle publication jf jo t2 so alternatetitle3 alternatetitle1 "
    "alternatetitle2 primarylocationsourcedisplayname source",
    "year": "year publicationyear publishedyear pubyear yearpublished py yr y1 publicationdate "
    "dateofpublication pubdate datepublished date",
    "volume": "volume vol journalvolume vl",
    "issue": "issue journalissue is",
    "pages": "pages pagination startpage firstpage pagestart sp",
    "last_page": "endpage lastpage pageend otherpages ep",
    "doi": "doi itemdoi digitalobjectidentifier do di doilink doiurl",
    "pmid": "pmid pubmedid medlinepmid pmids pubmedids pubmed idspmid pm",
    "extra": "extra",
    "keywords": "keywords keyword authorkeywords indexkeywords keywordsplus meshterms mesh meshheadings "
    "manualtags automatictags subjects kw emtreedrugindextermsmajorfocus emtreedrugindexterms "
    "emtreemedicalindextermsmajorfocus emtreemedicalindexterms",
    "publication_types": "publicationtypes documenttype doctypes publicationtype",
    "language": "language articlelanguage languageoforiginaldocument la",
    "url": "url link links fulltextlink articleurl studyurl plink ur",
    "notes": "notes note",
}
_OLD_PUBMED = {
    "authors": "description",
    "year": "shortdetails",
    "pmid": "entrezuid",
    "journal": "shortdetails",
}
KNOWN_HEADERS = [*" ".join(_HEADERS.values()).split(), *web_of_science.TAGS]

_QUOTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_ENDS_IN_INITIALS = re.compile(r"\S (?:[A-ZÀ-Þ][.-]{0,2}){1,4}(?: \w{2,3}\.?)?$")
_STARTS_WITH_INITIALS = re.compile(r"(?:[A-Z]\.?){1,3} [A-Z][a-z]")
_RUN_TOGETHER = re.compile(r"(?<=[A-Z]\.)(?=[A-Z][a-z'])")
_ABSTRACKR_DIVIDER = "citations that are not yet labeled"


def layout_name(table: Table) -> str:
    if is_abstrackr_export(table):
        return "Abstrackr label export"
    return "Web of Science tab-delimited" if _is_web_of_science(table) else table.format


def has_header(text: str) -> bool:
    """Whether one of the first lines names a title column and another that we know."""
    for line in text[:20_000].split("\n")[:20]:
        keys = {column_key(cell) for cell in re.split("[,;|\t]", line)}.intersection(KNOWN_HEADERS)
        if len(keys) > 1 and keys.intersection(_HEADERS["title"].split()):
            return True
    return False


def find_columns(table: Table, mapping: Mapping[str, str] | None) -> dict[str, list[int]]:
    """The positions of each field's columns."""
    if mapping:
        if unknown := sorted(set(mapping) - set(FIELDS)):
            raise UnreadableFile(f"“{unknown[0]}” is not a field. Choose from: {', '.join(FIELDS)}.")
        columns = {field: [table.position(name)] for field, name in mapping.items() if name}
        if not columns.keys() & {"title", "abstract", "doi", "pmid"}:
            raise UnreadableFile("Say which column holds the title, the abstract, the DOI or the PubMed ID.")
        return columns
    columns = known_columns(table)
    if "title" in columns or ("pmid" in columns and len(columns) == len(table.columns)):
        return columns
    if not columns and not (table.regular and len(table.columns) > 1):
        raise UnreadableFile(
            "This is not a citation format that can be read. Export the search as RIS, PubMed, EndNote, "
            "BibTeX, Web of Science, CSV or XLSX."
        )
    raise MappingNeeded(table.columns, first_rows(table))


def known_columns(table: Table) -> dict[str, list[int]]:
    return columns_named([column_key(column) for column in table.columns])


def columns_named(keys: list[str]) -> dict[str, list[int]]:
    headers = _HEADERS | _OLD_PUBMED if "entrezuid" in keys else _HEADERS
    return {
        field: found
        for field, names in headers.items()
        if (found := [keys.index(name) for name in names.split() if name in keys])
    }


def first_rows(table: Table) -> list[list[str]]:
    rows = islice((row for row in table.rows if isinstance(row, Row)), 5)
    return [[cell[:300] for cell in row.cells] for row in rows]


def read(
    table: Table, columns: dict[str, list[int]], decisions: DecisionColumns | None, keep_blank: bool = False
) -> Iterator[Record | Skipped]:
    by_tag = _is_web_of_science(table)
    for row in table.rows:
        if isinstance(row, Skipped):
            yield row
        elif row.cells[0].lower() == "total" and not any(map(str.isalpha, "".join(row.cells[1:]))):
            yield Skipped(row.line, "It is a row of totals.")
        elif not row.cells[0].lower().startswith(_ABSTRACKR_DIVIDER):
            if by_tag:
                tags = {name.upper(): [cell] for name, cell in zip(table.columns, row.cells, strict=True)}
                fields = web_of_science.fields(tags)
            else:
                fields = row_fields(row.cells, columns)
            record = build_record(row.line, fields, keep_blank=keep_blank)
            if decisions and isinstance(record, Record):
                record.decisions = decisions.read(row.line, row.cells)
            yield record


def separate_authors(cell: str) -> str:
    """Put `;` between names, however the cell separates them."""
    if ";" in cell:
        return cell
    if cell.startswith(("['", '["')):
        return _python_list(cell)
    if "|" in cell:
        return cell.replace("|", ";")
    text = " ".join(cell.split())
    if " and " in text and not GROUP_AUTHOR.search(text.split(" and ")[0]):
        return ";".join(map(_separate_at_commas, text.split(" and ")))
    return ";".join(map(_separate_at_commas, cell.split("\n")))


def separate_keywords(cell: str) -> str:
    if ";" in cell or "\n" in cell:
        return cell
    return _python_list(cell) if cell.startswith(("['", '["')) else re.sub(r"\||,(?![^(),]*\))", ";", cell)


def _separate_at_commas(text: str) -> str:
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if len(parts) == 1:
        return _RUN_TOGETHER.sub(";", text) if _ENDS_IN_INITIALS.search(text) else text
    if parts and _ENDS_IN_INITIALS.search(parts[0]):  # Griffin DK, Larkin DM.
        return ";".join(parts) if parts[0].endswith(".") else ";".join(parts).removesuffix(".")
    # "Ann Lee, Bo Chen, Cy Diaz" or "A Lee, BO Chen"
    if all(" " in part for part in parts) and (
        len(parts) > 2 or all(map(_STARTS_WITH_INITIALS.match, parts))
    ):
        return ";".join(parts)
    if len(parts) > 2 and len(parts) % 2 == 0:  # Lee, A., Chen, B.
        return ";".join(f"{surname}, {given}" for surname, given in zip(parts[::2], parts[1::2], strict=True))
    return text


def _python_list(cell: str) -> str:
    return ";".join(single or double for single, double in _QUOTED_ITEM.findall(cell))


def row_fields(cells: list[str], columns: dict[str, list[int]]) -> dict[str, str]:
    fields = {}
    for field, positions in columns.items():
        for position in positions:
            if cells[position]:
                fields[field] = cells[position]
                break
    if "authors" in fields:
        fields["authors"] = separate_authors(fields["authors"])
    if "keywords" in fields:
        fields["keywords"] = ";".join([separate_keywords(cells[at]) for at in columns["keywords"]])
    if "extra" in fields:  # where Zotero keeps a PubMed ID
        fields["pmid"] = fields.get("pmid", "") or noted_pmid(fields["extra"])
        del fields["extra"]
    if "last_page" in fields:
        fields["pages"] = page_range(fields.get("pages", ""), fields.pop("last_page"))
    if "journal" in fields and columns["journal"] == columns.get("year"):  # "PLoS One.  2010"
        fields["journal"] = fields["journal"].rstrip("0123456789").rstrip(". ")
    return fields


def _is_web_of_science(table: Table) -> bool:
    return {"PT", "TI", "SO", "UT"} <= {column.upper() for column in table.columns}
