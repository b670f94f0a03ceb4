"""Screen a labelled review over the API, from no decisions and as fast as the server answers.

python -m benchmarks.screening DATA
"""

import argparse
import math
import tempfile
from pathlib import Path

from .citations import TOPIC, review_rows, write_export
from .served import Screener, running_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as scratch, running_site() as site:
        export = Path(scratch, "search.csv")
        relevant = write_export(export, review_rows(parser.parse_args().data, TOPIC))
        screener = Screener(site.person(), relevant)
        screener.start(export)
        found, needed = 0, math.ceil(0.95 * sum(relevant.values()))
        while found < needed:
            found += screener.decide()
        features = screener.person.get(screener.url)["ranking"]["features"]
    print(
        f"{found} of {sum(relevant.values())} relevant after {screener.decisions} of {len(relevant)} "
        f"({screener.decisions / len(relevant):.1%}). Features at the end: {', '.join(features)}."
    )


if __name__ == "__main__":
    main()
