"""The driver must give the same result however the work is cut up and shared."""

import multiprocessing
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from softmax_utils import softmax
from softmax_utils.maths import blocks

TABLE = np.arange(3 * blocks.BLOCK_SIZE + 30.0).reshape(-1, 3)


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(blocks, "THREADS", 2)
    blocks._pool.cache_clear()


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_every_row_is_done_once_with_its_own_companion(monkeypatch, threads):
    monkeypatch.setattr(blocks, "THREADS", threads)
    sizes, workers = [], set()

    def add(block, numbers):
        sizes.append(block.size)
        workers.add(threading.get_ident())
        return block[:, 0] + numbers

    assert_array_equal(blocks.map_blocks(add, TABLE, TABLE[:, 1]), TABLE[:, 0] + TABLE[:, 1])
    assert sum(sizes) == TABLE.size and max(sizes) <= blocks.BLOCK_SIZE + 3
    assert (len(workers) > 1) == (threads > 1)


def test_it_runs_where_no_thread_can_start(monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert_array_equal(blocks.map_blocks(np.negative, TABLE), -TABLE)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    expected = softmax(TABLE)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(softmax, [TABLE]).get(timeout=60), expected)


def test_no_thread_warns_or_raises_on_overflow():
    with np.errstate(all="raise"):
        assert_array_equal(softmax(np.tile([1e308, -1e308], (200_000, 1)))[-1], [1, 0])
