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
from pymulan.io import _download
from pymulan.io._named import named_sets
from tests.io.files import SAMPLES, assert_same, assert_same_cells

PUBLIC = [named for named in named_sets().values() if named.url]


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def server():
    """Serves the outings sample on the loopback address, and notes what was asked for.

    It first answers with each of its `faults`: a status, or "cut" for half a file.
    """

    class Handler(SimpleHTTPRequestHandler):
        def handle(self):
            if served.faults == ["no TLS"]:
                self.request.recv(4096)
                self.request.sendall(b"HTTP/1.0 400 Bad Request\r\n\r\n")
            else:
                super().handle()

        def do_GET(self):
            served.asked.append(self.path)
            fault = served.faults.pop(0) if served.faults else None
            if fault is None:
                super().do_GET()
            elif fault == "cut":
                with self.send_head() as file:
                    self.wfile.write(file.read(20))
            else:
                self.send_error(fault)

        def log_message(self, *_):
            pass

    served = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=SAMPLES / "outings"))
    served.asked, served.url = [], f"http://127.0.0.1:{served.server_port}"
    served.faults = []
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
    monkeypatch.setattr(_download, "_PAUSE_SECONDS", (0, 0))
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
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("fault", "cause"), [(503, "answered 503"), (429, "answered 429"), ("cut", "cut short")]
)
def test_a_passing_fault_gets_three_tries(server, publish, tmp_path, fault, cause):
    publish(url=server.url)
    server.faults = [fault] * 5
    with pytest.raises(OSError, match=f"cannot download trips.*{cause}"):
        pm.load("trips")
    assert (len(server.asked), list((tmp_path / "outings").iterdir())) == (3, [])
    assert len(pm.load("trips")) == 360


def test_a_tls_failure_names_the_remedy(server, publish):
    publish(url=server.url.replace("http:", "https:"))
    server.faults = ["no TLS"]
    with pytest.raises(OSError, match=r"TLS failed.*REQUESTS_CA_BUNDLE"):
        pm.load("trips")


def test_a_server_that_does_not_answer(publish, monkeypatch):
    monkeypatch.setattr(_download, "_TIMEOUT_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        publish(url=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(OSError, match="no answer in"):
            pm.load("trips")


def test_a_cache_that_cannot_be_written(server, publish, tmp_path):
    publish(url=server.url)
    (tmp_path / "outings").touch()
    with pytest.raises(OSError, match=r"cannot use the cache.*outings.*PYMULAN_CACHE"):
        pm.load("trips")
    assert server.asked == []


def test_a_download_gets_the_mode_of_any_new_file(server, publish, tmp_path):
    """So that a cache filled while an image is built can be read by another user."""
    publish(url=server.url)
    pm.load("trips")
    (tmp_path / "new").touch()
    modes = {path.stat().st_mode for path in (tmp_path / "outings").iterdir()}
    assert modes == {(tmp_path / "new").stat().st_mode}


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
