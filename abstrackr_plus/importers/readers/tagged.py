"""What the formats with a tag at the start of each line share."""

Tags = dict[str, list[str]]
"""A record's values by tag. A value that went on over several lines keeps its line breaks."""


def first(tags: Tags, names: str) -> str:
    """The first value under the first of these tags that has one, whatever their order in the file."""
    for name in names.split():
        for value in tags.get(name, ()):
            if value.strip():
                return value.strip()
    return ""


def every(tags: Tags, names: str) -> str:
    """All values under all of these tags, one a line."""
    return "\n".join(value for name in names.split() for value in tags.get(name, ()) if value.strip())
