"""How fast search exports are read and written, in processor time.

python -m benchmarks.reading FILE... [--records 50000]

The files' records are repeated up to that number, written in each format, and read again.
"""

import argparse
import tempfile
from itertools import cycle, islice
from time import process_time

from abstrackr_plus.importers.reading import open_citations
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.writers import WRITERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    options = parser.parse_args()
    records: list[Record] = []
    for path in options.files:
        with open_citations(path) as citations:
            records += [item for item in citations if isinstance(item, Record)]
    print("| Format | Records | MB | Writing, s | Reading, s |\n|---|--:|--:|--:|--:|")
    for writer in (WRITERS[extension] for extension in options.formats):
        with tempfile.TemporaryFile() as file:
            started = process_time()
            file.writelines(writer.write(islice(cycle(records), options.records)))
            written, size = process_time(), file.tell()
            with open_citations(file) as citations:
                count = sum(isinstance(item, Record) for item in citations)
            times = f"{written - started:.1f} | {process_time() - written:.1f}"
            print(f"| {writer.name} | {count:,} | {size / 1e6:.0f} | {times} |", flush=True)


if __name__ == "__main__":
    main()
