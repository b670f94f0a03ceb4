import io

import xlsxwriter

from abstrackr_plus.importers.reading import open_citations


def as_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, **options):
    with open_citations(as_file(content), **options) as file:
        return list(file)


def format_of(content):
    with open_citations(as_file(content)) as file:
        return file.format


def titles(content, **options):
    """Each record's title, or the line of what was skipped."""
    return [getattr(item, "title", item.line) for item in read(content, **options)]


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()
