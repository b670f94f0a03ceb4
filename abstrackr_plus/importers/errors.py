"""Why a whole file cannot be read. Messages are for the person who uploaded it."""


class UnreadableFile(Exception):
    """Raised on opening a file, or midway through it: callers must be able to take back what they kept."""


class MappingNeeded(UnreadableFile):
    """A table whose headers we do not know. `rows` are its first rows, to choose a mapping by."""

    def __init__(self, columns: list[str], rows: list[list[str]]) -> None:
        names = ", ".join(column[:40] for column in columns[:20])
        super().__init__(f"None of this table's columns ({names}) is named as a title. Say which holds what.")
        self.columns = columns
        self.rows = rows
