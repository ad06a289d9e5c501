"""The assignments' hidden tests give right answers their points, and wrong ones no more."""

import re

import numpy as np
import pytest
from assignment_tools import COURSE, NAMES, cells, failures, import_grading, points, read

from softmax_utils.exercises import EXERCISES, check

grading = import_grading()
SOURCE = {name: cells(read(COURSE / "source", name)) for name in NAMES}
TASKS = {
    key: name
    for name, notebook in SOURCE.items()
    for key, cell in notebook.items()
    if cell.source.startswith(f"def {key}(")
}


@pytest.fixture(autouse=True)
def seed_file(tmp_path, monkeypatch):
    monkeypatch.setattr(grading.seed, "SEED_FILE", tmp_path / "seed.txt")
    return grading.seed.SEED_FILE


def solution(task):
    return SOURCE[TASKS[task]][task].source


def parts(task):
    keys = SOURCE[TASKS[task]]
    return {key.split("-")[1] for key in keys if key.startswith(f"{task}-")} - {"task"}


def lost(task, answer):
    """The hidden tests of one task that an answer fails, each with its exception."""
    failed = failures(TASKS[task], {task: answer}, only=f"{task}-", hidden_only=True)
    return {key.split("-")[1]: error for key, error in failed.items()}


@pytest.mark.parametrize("name", NAMES)
def test_the_stated_points_are_the_real_ones(name):
    notebook = read(COURSE / "source", name)
    code, written = points(notebook, "code"), points(notebook, "markdown")
    title = " ".join(notebook.cells[0].source.split())
    assert f"{code + written}, of which {code} are for code and {written} for written" in title
    assert "**Objectives.**" in title and "**Time:**" in title
    sections = re.split(r"^(?=## \d)", "\n".join(c.source for c in notebook.cells), flags=re.M)[1:]
    for section in sections:
        heading = int(re.search(r"\((\d+) points", section)[1])
        assert heading == sum(
            map(int, re.findall(r"^(?:#|\|) (\d+) (?:points:|\|)", section, re.M))
        )
    for cell in notebook.cells:
        if worth := cell.metadata.nbgrader.get("points"):
            stated = re.findall(r"^(?:#|\|) (\d+) (?:points:|\|)", cell.source, re.M)
            assert sum(map(int, stated)) == worth


@pytest.mark.parametrize("task", TASKS)
def test_the_stated_rule_on_helpers_is_the_enforced_one(task):
    notebook = SOURCE[TASKS[task]]
    allowed = "helpers allowed" in notebook[f"{task}-task"].source
    for part in parts(task):
        assert ("helpers=True" in notebook[f"{task}-{part}"].source) == allowed


@pytest.mark.parametrize("name", NAMES)
def test_sources_are_stored_after_one_clean_run(name):
    code = [cell for cell in SOURCE[name].values() if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))


@pytest.mark.parametrize("task", sorted(TASKS.keys() - {"classify"}))
def test_solutions_pass_under_other_seeds(task, seed_file):
    for seed in range(5):
        seed_file.write_text(str(seed))
        assert not lost(task, solution(task))


def test_hidden_inputs_follow_the_seed(seed_file):
    def inputs(seed):
        seed_file.write_text(seed, encoding="utf-8")
        return grading.seed.generator("softmax").random(4).tolist()

    assert inputs("été") == inputs("été\n") != inputs("hiver")


def test_a_missing_seed_is_picked_once(seed_file):
    public = grading.seed.generator("softmax").random()
    grading.seed.ensure_seed()
    picked = seed_file.read_text()
    grading.seed.ensure_seed()
    assert seed_file.read_text() == picked
    assert grading.seed.generator("softmax").random() != public


@pytest.mark.parametrize(
    "body", ["raise NotImplementedError", "pass", "return 0", "return 'error'"]
)
@pytest.mark.parametrize("task", TASKS)
def test_an_empty_answer_earns_nothing(task, body):
    assert lost(task, f"def {task}(*arguments): {body}").keys() == parts(task)


# The task, a piece of its solution, a mistake to put there, and the tests that should notice.
MISTAKES = [
    ("softmax", " - scores.max(axis=1, keepdims=True)", "", "extremes"),
    ("softmax", "max(axis=1, keepdims=True)", "max()", "extremes"),
    ("softmax", "sum(axis=1, keepdims=True)", "sum(axis=1)", "values extremes"),
    ("softmax", "powers = np.exp(", "scores -= 1; powers = np.exp(", "values"),
    ("cross_entropy", "np.log1p(", "np.log(1 + ", "tiny"),
    ("cross_entropy", "np.mean(", "np.sum(", "values extremes tiny"),
    ("cross_entropy", "rows, scores.argmax(axis=1)", "shifted == 0", "values"),
    ("weighted_cross_entropy", "labels != -1", "labels != -2", "unknown"),
    ("weighted_cross_entropy", "return 0.0", "return np.nan", "unknown"),
    ("weighted_cross_entropy", "average(losses, weights=", "mean(losses * ", "weights unknown"),
    ("focal_loss", "-np.expm1(-losses)", "1 - np.exp(-losses)", "tiny"),
    ("focal_loss", "** gamma", "** 2", "values tiny"),
    ("group_log_probabilities", "== g]", "<= g]", "values extremes"),
    ("softmax_loss", " + reg * np.sum(W**2)", "", "value vectorized"),
    ("softmax_loss", "2 * reg", "reg", "gradient vectorized"),
    ("softmax_loss", "F = X @ W", "F = np.array([x @ W for x in X])", "vectorized"),
    ("svm_loss", "shortfall[true] = 0", "", "value gradient vectorized"),
    ("svm_loss", "X @ W", "np.apply_along_axis(np.dot, 1, X, W)", "vectorized"),
    ("squared_hinge_loss", "2 * shortfall", "shortfall.copy()", "gradient"),
    ("squared_hinge_loss", "+ margin", "+ 1", "value gradient"),
    ("z_loss", "1 + 2 * alpha * log_Z", "1", "weights biases"),
    ("z_loss", "dF.sum(axis=0)", "dF.mean(axis=0)", "biases"),
    ("temperature_slope", "T**2", "T", "values"),
    ("descend", "W = W -", "W -=", "plain"),
    ("descend", "momentum * velocity + ", "", "momentum"),
    ("best_epoch", "loss < losses", "loss <= losses", "ties"),
    ("best_epoch", ">= patience", "> patience", "values ties"),
    ("select", " if np.isfinite(W).all()", "", "diverged"),
    ("select", "min(", "max(", "values diverged"),
    ("macro_f1", "np.union1d(labels, predicted)", "np.unique(labels)", "absent"),
    ("classify", "[1e-3, 1e-2, 1e-1]", "[1.5]", "tuned"),
]


@pytest.mark.parametrize(("task", "right", "wrong", "noticed_by"), MISTAKES)
def test_a_mistake_costs_only_its_own_points(task, right, wrong, noticed_by):
    assert right in solution(task)
    assert lost(task, solution(task).replace(right, wrong)).keys() == set(noticed_by.split())


@pytest.mark.parametrize(
    "answer",
    [
        "from softmax_utils import softmax",
        "from softmax_utils import *",
        "from softmax_utils.probabilities import softmax as mine\nsoftmax = lambda F: mine(F)",
        "import softmax_utils as su\nsoftmax = lambda F: np.exp(su.log_softmax(F))",
        "softmax = lambda F: getattr(__import__('softmax' + '_utils'), 'softmax')(F)",
        "import functools, softmax_utils\nsoftmax = functools.partial(softmax_utils.softmax)",
        "import concurrent.futures as c, softmax_utils as su\n"
        "softmax = lambda F: c.ThreadPoolExecutor().submit(su.softmax, F).result()",
        "import scipy.special\nsoftmax = lambda F: scipy.special.softmax(F, axis=1)",
    ],
)
def test_borrowing_earns_nothing_however_it_is_spelled(answer):
    errors = lost("softmax", answer)
    assert errors.keys() == parts("softmax")
    assert all(isinstance(error, grading.hidden.Borrowed) for error in errors.values())


@pytest.mark.parametrize("task", sorted(TASKS.keys() & EXERCISES.keys()))
def test_calling_a_lesson_solution_earns_nothing(task):
    errors = lost(
        task, f"from softmax_utils import exercises as e\n{task} = e.EXERCISES[{task!r}].solution"
    )
    assert errors.keys() == parts(task)
    assert all(isinstance(error, grading.hidden.Borrowed) for error in errors.values())


def test_helpers_do_not_include_the_lesson_solutions():
    call = "from softmax_utils.exercises import EXERCISES; EXERCISES['softmax'].solution(scores)"
    errors = lost("focal_loss", solution("focal_loss").replace("### BEGIN SOLUTION", call))
    assert isinstance(errors["values"], grading.hidden.Borrowed)


@pytest.mark.parametrize("task", sorted(TASKS.keys() & EXERCISES.keys()))
def test_the_checker_of_the_lessons_accepts_the_solution(task):
    namespace = {"np": np}
    exec(solution(task), namespace)
    result = check(task, namespace[task])
    assert result.passed, result.message


@pytest.mark.parametrize(
    ("task", "body"),
    [
        ("cross_entropy", "su.cross_entropy(*a)"),
        ("softmax_loss", "su.softmax_loss(*a)"),
        ("svm_loss", "su.svm_loss(*a)"),
        ("weighted_cross_entropy", "su.cross_entropy(*a[:2])"),
        ("focal_loss", "su.cross_entropy(*a[:2])"),
        ("squared_hinge_loss", "su.svm_loss(*a[:4])"),
        ("classify", "su.train(*a[0], epochs=1).predict(a[2])"),
    ],
)
def test_the_nearest_call_of_the_package_earns_nothing(task, body):
    answer = f"import softmax_utils as su\ndef {task}(*a): return {body}"
    assert lost(task, answer).keys() == parts(task)


@pytest.mark.parametrize(
    "line",
    [
        "import softmax_utils; softmax_utils.load_fashion_mnist()",
        "import importlib, softmax_utils; importlib.reload(softmax_utils)",
        "from softmax_utils import softmax as unused  # softmax_utils.softmax(scores)",
        "np.exp(-np.arange(1000.0))",
    ],
)
def test_honest_answers_keep_their_points(line):
    with np.errstate(all="raise"):
        assert not lost("softmax", solution("softmax").replace("### BEGIN SOLUTION", line))


def test_helpers_may_be_used_where_the_task_says_so():
    answer = """
from softmax_utils import cross_entropy as losses
def focal_loss(scores, labels, gamma):
    L = losses(scores, labels, reduction="none")
    return np.mean((-np.expm1(-L)) ** gamma * L)
"""
    assert not lost("focal_loss", answer)


def test_messages_do_not_repeat_what_an_answer_saw():
    errors = lost("softmax", "def softmax(scores): raise ValueError(scores)")
    assert str(errors["extremes"]) == "softmax raises ValueError for rows of very different sizes."


def test_the_exercise_in_the_guide_works():
    guide = (COURSE.parents[1] / "docs" / "instructors.md").read_text(encoding="utf-8")
    answer, test = re.findall(r"```python\n(.*?)```", guide, re.S)
    exec(answer + test, {"np": np, "grading": grading})
    with pytest.raises(grading.hidden.WrongAnswer):
        exec("lead = lambda scores: np.array([3.0])\n" + test, {"np": np, "grading": grading})
