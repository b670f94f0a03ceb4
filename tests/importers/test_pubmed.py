import pytest

from abstrackr_plus.importers import pubmed
from abstrackr_plus.importers.pubmed import PubMed, PubMedUnavailable


def test_ids_are_fetched_in_batches_and_in_order_and_each_missing_one_is_named(pubmed_server, tmp_path):
    asked = [str(number) for number in range(1, 251)]
    for pmid in asked[:-2]:
        pubmed_server.add(pmid, book=pmid == "7")
    first, second = PubMed(pubmed_server.url, tmp_path, api_key="key", email="a@example.org").fetch(
        [*asked, "1"]
    )
    assert [record.pmid for record in first.records + second.records] == asked[:-2]
    assert (first.records[6].title, first.missing, second.missing) == ("Invented study 7", [], ["249", "250"])
    assert [len(request["id"].split(",")) for request in pubmed_server.requests] == [200, 50, 2]
    sent = {"db": "pubmed", "tool": "abstrackr-plus", "email": "a@example.org", "api_key": "key"}
    assert sent.items() <= pubmed_server.requests[0].items()


@pytest.mark.parametrize("fault", ["429", "400", "502", "error in 200", "cut", "short", "hang", "empty set"])
def test_a_passing_failure_loses_nothing(pubmed_server, tmp_path, fault):
    for pmid in "123":
        pubmed_server.add(pmid)
    pubmed_server.faults.append(fault)
    [batch] = PubMed(pubmed_server.url, tmp_path, timeout=0.5 if fault == "hang" else 30).fetch(
        ["1", "2", "3"]
    )
    assert ([record.pmid for record in batch.records], batch.missing) == (["1", "2", "3"], [])


def test_a_lasting_failure_backs_off_gives_up_and_keeps_earlier_batches(pubmed_server, tmp_path):
    asked = [str(number) for number in range(1, 202)]
    for pmid in asked:
        pubmed_server.add(pmid)
    pubmed_server.faults.extend([None, "502", "429", "502", "502", "502", "502"])
    batches = PubMed(pubmed_server.url, tmp_path).fetch(asked)
    assert len(next(batches).records) == 200
    with pytest.raises(PubMedUnavailable, match="error 502"):
        next(batches)
    assert [wait for wait in pubmed_server.waits if wait >= 1] == [1, 7, 4, 8, 16]


@pytest.mark.parametrize(("fault", "reason"), [("bad key", "API key"), ("404", "error 404")])
def test_a_wrong_setting_is_not_retried(pubmed_server, tmp_path, fault, reason):
    pubmed_server.faults.append(fault)
    with pytest.raises(PubMedUnavailable, match=reason):
        list(PubMed(pubmed_server.url, tmp_path).fetch(["1"]))
    assert len(pubmed_server.requests) == 1


@pytest.mark.parametrize(("api_key", "per_second"), [("", 3), ("key", 10)])
def test_clients_together_keep_within_ncbis_rate(pubmed_server, tmp_path, monkeypatch, api_key, per_second):
    monkeypatch.setattr(pubmed, "time", lambda: (tmp_path / "pubmed.last").stat().st_mtime)
    (tmp_path / "pubmed.last").touch()
    pubmed_server.add("1")
    for _ in range(2):
        list(PubMed(pubmed_server.url, tmp_path, api_key).fetch(["1"]))
    assert [1 / per_second < wait < 1.2 / per_second for wait in pubmed_server.waits] == [True, True]


def test_only_unknown_ids_are_missing_and_no_failure(pubmed_server, tmp_path):
    pubmed_server.faults.extend(["no known ID"] * 2)
    assert list(PubMed(pubmed_server.url, tmp_path).fetch(["1"])) == [([], ["1"])]
