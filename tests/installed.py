"""Installs the project into a clean environment outside the checkout, and screens a review there.

python -m tests.installed wheel|git
"""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live import CHECKOUT, OFFLINE, Person, Site, wait_until
from tests.operations.screening import Screening


def package(source, folder):
    if source == "git":
        return f"git+{CHECKOUT.as_uri()}"
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, CHECKOUT], check=True)
    return next(folder.glob("*.whl"))


def install(source, folder):
    venv.create(folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "--quiet"]
    pins = ["--no-compile", "--constraint", CHECKOUT / "requirements.txt"]
    subprocess.run([*pip, *pins, package(source, folder)], check=True)
    return folder / "venv/bin/abstrackr-plus"


def screen(site):
    token = site.command("token", "lead@example.org").stdout.strip()
    review = Screening(Person(1, "lead@example.org", "", "", site.client(token)))
    review.decide(10)
    review.check()
    assert review.lead.get(f"{review.url}search/", q="aspirin")["results"]
    assert review.lead.api.get("/api/schema/").is_success

    visitor = site.client()
    page = visitor.get(re.search(r"http\S+/invitation/\S+", site.log)[0], follow_redirects=True)
    files = re.findall(r'"(/static/[^"]+)"', page.raise_for_status().text)
    assert files and all(visitor.get(file).is_success for file in files)
    wait_until(site.is_healthy)
    assert "Traceback" not in site.log, site.log


def main(source):
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    with TemporaryDirectory() as scratch:
        program = install(source, Path(scratch))
        with Site(Path(scratch, "site"), [program], DATABASE_URL="", REDIS_URL="", **OFFLINE) as site:
            screen(site.start())
    print(f"Installed from {source}: it imports, ranks and screens a review.")


if __name__ == "__main__":
    main(*sys.argv[1:])
