"""Every exercise, against the answers and the mutants that its lesson's test file lists."""

import pytest

from softmax_utils.checker.verdict import examine
from softmax_utils.exercises import EXERCISES, check
from tests.helpers.lessons import answers, merged
from tests.helpers.mutants import mutants

ANSWERS = answers()
# The mutants that are right on the whole of a task's domain, by a piece of the changed line.
EQUIVALENT = merged("EQUIVALENT")
NAMED = ["known mistake", "a guess", "integers", "the task says", "in place"]


@pytest.mark.parametrize("name", EXERCISES)
def test_right_answers_pass_and_wrong_ones_are_told_why_not(name):
    results = {t: check(name, a) for t, a in ANSWERS.items() if t.startswith(f"{name}__")}
    assert [t for t, result in results.items() if result.passed != ("__right_" in t)] == []
    wrong = [result.prose for result in results.values() if not result.passed]
    assert len(wrong) >= 8 and len(results) - len(wrong) >= 3
    assert all("not right yet" in prose for prose in wrong)
    assert sum(any(words in prose for words in NAMED) for prose in wrong) >= len(wrong) / 2


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_each_mutant_is_refused_or_equivalent(name):
    exercise, pieces = EXERCISES[name], EQUIVALENT.get(name, [])
    verdicts = [(line, examine(exercise, mutant)) for line, mutant in mutants(exercise.solution)]
    survivors = [line for line, verdict in verdicts if verdict.failure is None]
    assert len(verdicts) > 10
    assert [line for line in survivors if not any(piece in line for piece in pieces)] == []
    assert [piece for piece in pieces if not any(piece in line for line in survivors)] == []
