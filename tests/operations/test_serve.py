import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psutil
import pytest

from tests.live import Site, wait_until
from tests.operations.screening import Screening


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("serve")) as site:
        yield site.start()


def test_a_new_site_is_private_and_healthy(site):
    sockets = psutil.Process(site.process.pid).net_connections()
    assert [tuple(each.laddr) for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", site.port)]
    assert not any(path.stat().st_mode & 0o077 for path in (site.data_dir, *site.data_dir.glob("[!.]*")))
    assert "URLconf" not in site.client().get("/no/such/page/").text
    assert site.client().get("/static/css/site.css").is_success
    wait_until(site.is_healthy)
    assert "Traceback" not in site.log


def test_a_port_in_use_gets_a_plain_message(site):
    refused = site.command("serve", "--port", site.port)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "Try another --port" in refused.stderr


@pytest.mark.parametrize("url", ["reviews.example.org", "https://example.org/reviews"])
def test_an_address_that_cannot_work_gets_a_plain_message(tmp_path, url):
    with Site(tmp_path, ABSTRACKR_URL=url, DATABASE_URL="") as mistaken:
        assert mistaken.command("serve").stderr.startswith("ABSTRACKR_URL should look like")


def test_a_site_is_backed_up_and_restored_while_people_screen(site):
    review = Screening(site.person(), citations=1000)
    review.decide(3)
    before, finished = dict(review.acknowledged), Event()

    def keep_deciding():
        while not finished.wait(0.2):
            review.decide()

    with ThreadPoolExecutor() as pool:
        deciding = pool.submit(keep_deciding)
        backup = site.command("backup").stdout.strip()
        finished.set()
        deciding.result()
    review.decide()
    other = Screening(review.lead)

    restored = site.command("restore", backup, "--replace")

    assert restored.returncode == 0, restored.stderr
    assert review.lead.api.get(other.url).status_code == 404
    kept = review.lead.get(f"{review.url}decisions/")["count"]
    assert len(before) <= kept < len(review.acknowledged)
    review.acknowledged = dict(list(review.acknowledged.items())[:kept])
    review.decide()
    review.check(citations=1000)


def test_ctrl_c_leaves_no_process(site):
    wait_until(site.is_healthy)
    site.stop(signal.SIGINT)
    assert (site.process.returncode, "Traceback" in site.log) == (0, False)


def test_commands_start_without_the_learning_libraries(site):
    code = "import django, sys; django.setup(); print(*{'scipy', 'sklearn', 'pandas'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], env=site.environment).split() == []
