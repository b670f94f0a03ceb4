"""Runs schemathesis against a site of its own, as the lead of a real review. Options go to schemathesis.

python -m tests.fuzz --max-examples 100
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live import OFFLINE, Site
from tests.operations.screening import Screening

IDS = [1, 2, 3]
# What takes data away is tried late, and what ends the run's own access last.
ENDINGS = "^(DELETE|PATCH) .*/(members|tokens)/|/delete/$"
ROUNDS = [
    ["--exclude-name-regex", f"^DELETE|{ENDINGS}"],
    ["--include-method", "DELETE", "--exclude-name-regex", ENDINGS],
    ["--include-name-regex", ENDINGS],
]


def configuration(review):
    """Most calls are given ids that exist, so that they get past 404."""
    names = set(re.findall(r"\{(\w+_id)\}", review.lead.api.get("/api/schema/").text)) - {"review_id"}
    places = [f"path.{name}" for name in sorted(names)] + ["body.citation", "body.document", "body.concept"]
    lines = ["[dictionaries.ids]", f"values = {IDS}", "[parameters]", f'"path.review_id" = {review.id}']
    return "\n".join(lines + [f'"{place}" = {{ dictionary = "ids", probability = 0.9 }}' for place in places])


def main(*options):
    with TemporaryDirectory() as folder, Site(folder, **OFFLINE) as site:
        review = Screening(site.start().person(is_superuser=True))
        review.decide(10)
        for citation in IDS:  # Brings them to the full-text stage.
            review.lead.post(f"{review.url}decisions/", citation=citation, label="relevant")
        Path(folder, "schemathesis.toml").write_text(configuration(review))
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/schema/"]
        command += ["--header", f"Authorization: {review.lead.api.headers['Authorization']}"]
        command += ["--checks", "not_a_server_error", "--request-timeout", "120", *options]
        statuses = [subprocess.run(command + calls, cwd=folder).returncode for calls in ROUNDS]
        print(site.log)
        # Django logs an oversized request, which it answers with 400, as an error of its security logger.
        sys.exit(any(statuses) or bool(re.search(r" ERROR (?!django\.security)", site.log)))


if __name__ == "__main__":
    main(*sys.argv[1:])
