"""Answers in `answers/`, written by a model that saw the tasks but neither cases nor mistakes."""

import runpy
from pathlib import Path

import pytest

from softmax_utils.exercises import EXERCISES, check

ANSWERS = {
    title: answer
    for path in Path(__file__).parent.glob("answers/*.py")
    for title, answer in runpy.run_path(path).items()
    if "__wrong_" in title or "__right_" in title
}
NAMED = ["known mistake", "the task says", "in place"]


@pytest.mark.parametrize("name", EXERCISES)
def test_right_answers_pass_and_wrong_ones_are_told_why_not(name):
    results = {t: check(name, a) for t, a in ANSWERS.items() if t.startswith(f"{name}__")}
    assert [t for t, result in results.items() if result.passed != ("__right_" in t)] == []
    wrong = [result.prose for result in results.values() if not result.passed]
    assert len(wrong) >= 8 and len(results) - len(wrong) >= 3
    assert all("not right yet" in prose for prose in wrong)
    assert sum(any(words in prose for words in NAMED) for prose in wrong) >= len(wrong) / 2
