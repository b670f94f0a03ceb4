"""A small reader for each format. Each yields a Record or a Skipped for everything that it sees."""
