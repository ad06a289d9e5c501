import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pooch
import pytest

from softmax_utils import load_fashion_mnist
from softmax_utils.datasets import download
from softmax_utils.datasets.fashion_mnist import SAMPLE_FILE

IMAGES = np.random.default_rng(0).integers(0, 256, (100, 4, 4), np.uint8)
LABELS = np.arange(100, dtype=np.uint8) % 10
LABEL_FILE = "t10k-labels-idx1-ubyte.gz"


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


FILES = {name: gzip.compress(idx(IMAGES if "images" in name else LABELS)) for name in download.MD5}


def assert_is_our_data(data):
    assert np.array_equal(data.train.X, IMAGES[:90].reshape(90, 16))
    assert np.array_equal(data.validation.X, IMAGES[90:].reshape(10, 16))
    assert np.array_equal(data.test.y, LABELS)


def test_the_sample_is_small_balanced_and_disjoint(sample):
    assert SAMPLE_FILE.stat().st_size < 5e6
    assert [set(np.bincount(split.y)) for split in sample[:3]] == [{700}, {150}, {150}]
    assert len({image.tobytes() for split in sample[:3] for image in split.X}) == 10_000


@pytest.mark.slow
def test_each_split_of_the_sample_comes_from_the_same_split_of_the_full_set(sample):
    for small, full in zip(sample[:3], load_fashion_mnist("full")[:3], strict=True):
        labels = {image.tobytes(): label for image, label in zip(*full, strict=True)}
        assert [labels[image.tobytes()] for image in small.X] == small.y.tolist()


@pytest.mark.parametrize(
    "rename, pack",
    [
        (str, bytes),
        (lambda name: name[:-3], gzip.decompress),
        (str, gzip.decompress),
        (lambda name: name[:-3].replace("-idx", ".idx"), gzip.decompress),
        (lambda name: "emnist-digits-" + name.replace("t10k", "test"), bytes),
    ],
)
def test_folders_as_people_have_them(tmp_path, rename, pack):
    for name, content in FILES.items():
        (tmp_path / rename(name)).write_bytes(pack(content))
    assert_is_our_data(load_fashion_mnist("full", folder=str(tmp_path)))


@pytest.mark.parametrize(
    "content",
    [FILES[LABEL_FILE][:-9], idx(LABELS)[:-1], idx(LABELS[1:]), idx(IMAGES), b"<html>", b"", None],
    ids=["cut gzip", "cut", "too few", "images", "web page", "empty", "missing"],
)
def test_a_bad_file_is_named(tmp_path, content):
    for name, data in (FILES | {LABEL_FILE: content}).items():
        if data is not None:
            (tmp_path / name).write_bytes(data)
    with pytest.raises((ValueError, FileNotFoundError), match="t10k-labels-idx1-ubyte"):
        load_fashion_mnist("full", folder=tmp_path)


@pytest.mark.parametrize("images", [IMAGES[:0], IMAGES[:, :0]])
def test_a_file_of_no_images_is_named(tmp_path, images):
    for name in FILES:
        (tmp_path / name).write_bytes(idx(images if "images" in name else LABELS[: len(images)]))
    with pytest.raises(ValueError, match="train-images.* is empty"):
        load_fashion_mnist("full", folder=tmp_path)


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    state = SimpleNamespace(fault=None, requests=0, cache=tmp_path / "cache")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            content = FILES[self.path[1:]]
            fault = state.fault if LABEL_FILE in self.path else None
            self.send_response(404 if fault == "missing" else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:20], "wrong": content[::-1]}.get(fault, content))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(download, "MD5", {n: hashlib.md5(c).hexdigest() for n, c in FILES.items()})
    monkeypatch.setattr(download, "DEBIAN_FOLDER", tmp_path / "not installed")
    monkeypatch.setattr(pooch, "os_cache", lambda name: state.cache)
    yield state
    server.shutdown()
    server.server_close()


def test_the_download_happens_once(publisher):
    for _ in range(2):
        assert_is_our_data(load_fashion_mnist("full"))
    assert publisher.requests == 4


@pytest.mark.parametrize("fault", ["cut", "wrong", "missing"])
def test_a_failed_download_says_what_to_do_and_leaves_no_bad_file(publisher, fault):
    publisher.fault = fault
    with pytest.raises(OSError, match=f"(?s)download {LABEL_FILE}.*folder="):
        load_fashion_mnist("full")
    assert {path.name for path in publisher.cache.iterdir()} == set(FILES) - {LABEL_FILE}
    publisher.fault = None
    assert_is_our_data(load_fashion_mnist("full"))
