"""The sizes past which input is refused. docs/importing.md states them."""

MAX_FILE_BYTES = 2 * 1024**3
MAX_RECORDS = 1_000_000
MAX_FIELD_CHARACTERS = 200_000
# A raw record also holds what we do not keep, such as thousands of affiliations and cited references.
MAX_RECORD_CHARACTERS = 10_000_000
MAX_COLUMNS = 2_000
# A workbook is read whole, so these two bound its memory.
MAX_WORKBOOK_BYTES = 1024**3
MAX_WORKBOOK_CELLS = 30_000_000
