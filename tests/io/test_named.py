import hashlib
import os
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import pymulan as pm
from pymulan.io._named import named_sets
from tests.io.files import SAMPLES, assert_same, assert_same_cells

PUBLIC = [named for named in named_sets().values() if named.url]


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def server():
    """Serves the outings sample on the loopback address, and notes what was asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            served.asked.append(self.path)

    served = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=SAMPLES / "outings"))
    served.asked, served.url = [], f"http://127.0.0.1:{served.server_port}"
    threading.Thread(target=served.serve_forever, args=(0.01,)).start()
    yield served
    served.shutdown()
    served.server_close()


@pytest.fixture
def publish(monkeypatch, tmp_path):
    """Makes the parts of outings a public set named "trips", with an empty cache."""
    monkeypatch.setenv("PYMULAN_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PYMULAN_DATA", raising=False)
    files = {"train": "outings-train.arff", "test": "outings-test.arff", "xml": "outings.xml"}
    sha256 = {name: checksum(SAMPLES / "outings" / name) for name in files.values()}
    trips = replace(
        named_sets()["scene-miml"], name="trips", folder="outings", files=files, sha256=sha256
    )
    return lambda **changes: monkeypatch.setitem(named_sets(), "trips", replace(trips, **changes))


def test_a_download_shows_its_terms_and_happens_once(server, publish, caplog):
    publish(url=server.url)
    assert_same_cells(pm.load("trips"), pm.load("outings"))
    assert "LAMDA" in caplog.text
    assert "academic use only" in caplog.text
    caplog.clear()
    pm.load("Trips", split="test")
    assert (len(server.asked), caplog.text) == (3, "")


def test_a_damaged_cache_is_fetched_again(server, publish, tmp_path):
    publish(url=server.url)
    test = pm.load("trips", split="test")
    (tmp_path / "outings" / "outings-test.arff").write_text("cut")
    assert_same(pm.load("trips", split="test"), test)


def test_a_wrong_checksum_leaves_nothing_behind(server, publish, tmp_path):
    publish(url=server.url, sha256={"outings-train.arff": "0" * 64})
    with pytest.raises(pm.DataError, match="SHA-256"):
        pm.load("trips")
    assert not list((tmp_path / "outings").iterdir())


def test_the_users_own_folder_comes_first(server, publish, monkeypatch):
    publish(url=server.url)
    monkeypatch.setenv("PYMULAN_DATA", str(SAMPLES))
    assert (len(pm.load("trips")), server.asked) == (360, [])


def test_a_file_that_is_gone(server, publish):
    publish(url=f"{server.url}/moved")
    with pytest.raises(OSError, match="answered 404"):
        pm.load("trips")


def test_offline(publish):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        publish(url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(OSError, match=r"cannot download trips.*no connection.*PYMULAN_DATA"):
            pm.load("trips")


def test_the_list():
    listed = pm.list_datasets().set_index("name")
    assert listed.index[listed.bundled].tolist() == sorted(
        p.name for p in SAMPLES.iterdir() if p.is_dir()
    )
    assert listed.about.str.len().all()
    assert (listed.given_split["scene"], listed.given_split["cal500"]) == (True, False)


@pytest.mark.public_data
@pytest.mark.parametrize("named", PUBLIC, ids=lambda named: named.name)
def test_every_public_file_loads_and_survives_a_round_trip(named, tmp_path):
    folder = Path(os.environ["PYMULAN_DATA"]) / named.folder
    for role, name in named.files.items():
        assert checksum(folder / name) == named.sha256[name]
        if role != "xml":
            data = pm.load(folder / name, labels=named.trailing_targets)
            data.save(tmp_path / "copy.arff")
            # medical's name says that its labels are first, which a saved copy puts right.
            relation = data.relation.replace("-C 45", "-C -45", 1)
            assert_same(pm.load(tmp_path / "copy.arff"), replace(data, relation=relation))


@pytest.mark.public_data
def test_public_sets_by_name():
    assert len(pm.load("scene")) == 1211 + 1196
    assert "Swainson's Thrush" in pm.load("birds").label_names
    assert (pm.load("wq").task, pm.load("wq").n_labels) == ("regression", 14)
    assert pm.load("birds-miml", split="test").is_bags
