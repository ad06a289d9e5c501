"""The assignments' hidden tests give right answers their points, and wrong ones no more."""

import ast
import inspect
import re

import nbformat
import numpy as np
import pytest

import softmax_utils as su
from softmax_utils import grading
from softmax_utils.checker import judge
from softmax_utils.exercises import EXERCISES
from softmax_utils.grading.kernel import examples, hidden
from tests.helpers.assignments import COURSE, NAMES, cells, failures, points, read

SOURCE = {name: cells(read(COURSE / "source", name)) for name in NAMES}
TASKS = {
    key: name
    for name, notebook in SOURCE.items()
    for key, cell in notebook.items()
    if cell.source.startswith(f"def {key}(")
}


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


@pytest.mark.parametrize(
    "body", ["raise NotImplementedError", "pass", "return 0", "return 'error'"]
)
@pytest.mark.parametrize("task", TASKS)
def test_an_empty_answer_earns_nothing(task, body):
    assert lost(task, f"def {task}(*arguments): {body}").keys() == parts(task)


# The task, a piece of its solution, a mistake to put there, and the tests that should notice.
MISTAKES = [
    ("z_loss", "(log_Z - F)", "-np.log(np.exp(F - log_Z) + 1 - Q)", "value"),
    (
        "select",
        "cross_entropy(X @ candidates[index], y)",
        "cross_entropy(X @ candidates[index], y, reduction='none').clip(0, 27).mean()",
        "values",
    ),
    (
        "temperature_slope",
        "np.logaddexp.reduce(scores / T, axis=1, keepdims=True))",
        "scores.max() / T); P /= P.sum(1)[:, None]",
        "values",
    ),
    ("segment_softmax", " - scores[mine].max()", "", "extremes"),
    ("segment_softmax", "scores[mine].max()", "scores.max()", "extremes"),
    ("segment_softmax", "np.unique(owners)", "range(owners.max() + 1)", "values"),
    ("segment_softmax", "p = np.empty(len(scores))", "p = scores", "values"),
    (
        "complement_loss",
        "logaddexp(0, scores[ruled_out] - others)",
        "log1p(np.exp(scores[ruled_out] - others))",
        "extremes",
    ),
    (
        "complement_loss",
        "(0, scores[ruled_out] - others)",
        "(others, scores[ruled_out]) - others",
        "tiny",
    ),
    ("complement_loss", "np.mean(", "np.sum(", "values extremes tiny"),
    ("ranking_loss", "[:, ::-1]", "", "values extremes"),
    ("ranking_loss", "scores, order, axis", "scores, order.argsort(), axis", "values extremes"),
    (
        "ranking_loss",
        "logaddexp.accumulate(worst_first, axis=1)",
        "log(np.exp(worst_first).cumsum(1))",
        "extremes",
    ),
    ("costly_loss", " + reg * np.sum(W**2)", "", "value vectorized"),
    ("costly_loss", "2 * reg", "reg", "gradient vectorized"),
    ("costly_loss", "costs[y]", "costs.T[y]", "value gradient vectorized"),
    ("costly_loss", "F = X @ W", "F = np.array([x @ W for x in X])", "vectorized"),
    ("capped_hinge_loss", "shortfall[true] = 0", "", "value gradient kinks vectorized"),
    ("capped_hinge_loss", "shortfall < cap", "shortfall <= cap", "kinks"),
    ("capped_hinge_loss", "(shortfall > 0)", "(shortfall >= 0) & (np.eye(4)[y] == 0)", "kinks"),
    ("capped_hinge_loss", " & (shortfall < cap)", "", "gradient kinks vectorized"),
    ("capped_hinge_loss", "X @ W", "np.apply_along_axis(np.dot, 1, X, W)", "vectorized"),
    ("clipped_descent", "W = W -", "W -=", "last"),
    ("clipped_descent", "max(limit, np.linalg.norm(G))", "np.linalg.norm(G)", "last average"),
    ("clipped_descent", "total = 0", "total = W", "average"),
    ("classify", "upright[:, ::-1]", "upright", "tuned"),
    (
        "classify",
        "np.abs(pixels - np.median(corners, axis=1, keepdims=True))",
        "1.0 * pixels",
        "learns tuned",
    ),
    ("focal_loss", "-np.expm1(-losses)", "1 - np.exp(-losses)", "tiny"),
    ("focal_loss", "** gamma", "** 2", "values tiny"),
    ("group_log_probabilities", "== g]", "<= g]", "values extremes"),
    ("squared_hinge_loss", "2 * shortfall", "shortfall.copy()", "gradient"),
    ("squared_hinge_loss", "+ margin", "+ 1", "value gradient"),
    ("z_loss", "1 + 2 * alpha * log_Z", "1", "weights biases"),
    ("z_loss", "dF.sum(axis=0)", "dF.mean(axis=0)", "biases"),
    ("temperature_slope", "T**2", "T", "values"),
    ("best_epoch", "loss < losses", "loss <= losses", "ties"),
    ("best_epoch", ">= patience", "> patience", "values ties"),
    ("select", " if np.isfinite(W).all()", "", "diverged"),
    ("select", "min(", "max(", "values diverged"),
    ("macro_f1", "np.union1d(labels, predicted)", "np.unique(labels)", "absent"),
]


@pytest.mark.parametrize(("task", "right", "wrong", "noticed_by"), MISTAKES)
def test_a_mistake_costs_only_its_own_points(task, right, wrong, noticed_by):
    assert right in solution(task)
    assert lost(task, solution(task).replace(right, wrong)).keys() == set(noticed_by.split())


@pytest.mark.parametrize(
    "call",
    [
        "from softmax_utils.exercises import EXERCISES; EXERCISES['softmax'].solution(scores)",
        "from softmax_utils.maths.gradients import summing_to_zero as f; f(scores, labels)",
    ],
)
def test_helpers_include_no_lessons_solution_and_no_neighbour_in_a_file(call):
    errors = lost("focal_loss", solution("focal_loss").replace("### BEGIN SOLUTION", call))
    assert isinstance(errors["values"], hidden.Borrowed)


@pytest.mark.parametrize(
    "line",
    [
        "import softmax_utils; softmax_utils.load_fashion_mnist()",
        "import importlib, softmax_utils; importlib.reload(softmax_utils)",
        "from softmax_utils import softmax as unused  # softmax_utils.softmax(scores)",
        "np.exp(-np.arange(1000.0))",
        "import softmax_utils as su; su.datasets.spiral(); su.datasets.badly_scanned(np.eye(2))",
        "import softmax_utils as su; assert repr(su.gradient_check(lambda w: (w @ w, w), [1]))",
    ],
)
def test_honest_answers_keep_their_points(line):
    with np.errstate(all="raise"):
        assert not lost(
            "segment_softmax", solution("segment_softmax").replace("### BEGIN SOLUTION", line)
        )


def test_helpers_may_be_used_where_the_task_says_so():
    answer = """
from softmax_utils import cross_entropy as losses
def focal_loss(scores, labels, gamma):
    L = losses(scores, labels, reduction="none")
    return np.mean((-np.expm1(-L)) ** gamma * L)
"""
    assert not lost("focal_loss", answer)


def test_the_exercise_in_the_guide_works():
    guide = (COURSE.parents[1] / "docs" / "instructors.md").read_text(encoding="utf-8")
    answer, test = re.findall(r"```python\n(.*?)```", guide, re.S)
    exec(answer + test, {"np": np, "grading": grading})
    with pytest.raises(hidden.WrongAnswer):
        exec("lead = lambda scores: np.array([3.0])\n" + test, {"np": np, "grading": grading})


@pytest.mark.parametrize("task", sorted(TASKS.keys() - {"classify"}))
def test_solutions_pass_under_other_seeds(task, monkeypatch):
    for seed in range(5):
        monkeypatch.setattr(hidden, "seed", seed)
        assert not lost(task, solution(task))


def test_hidden_inputs_follow_the_seed_and_the_task():
    pairs = [(task, seed) for task in ("select", "z_loss") for seed in (b"", "été".encode())]
    assert len({hidden.seed_for(*pair) for pair in pairs * 2}) == 4


@pytest.mark.parametrize(
    "softmax",
    [
        "from softmax_utils import softmax",
        "from softmax_utils import *",
        "from softmax_utils.maths.probabilities import softmax as f\nsoftmax = lambda F: f(F)",
        "import softmax_utils as su\nsoftmax = lambda F: np.exp(su.log_softmax(F))",
        "softmax = lambda F: getattr(__import__('softmax' + '_utils'), 'softmax')(F)",
        "import concurrent.futures as c, softmax_utils as su\n"
        "softmax = lambda F: c.ThreadPoolExecutor().submit(su.softmax, F).result()",
        "from scipy.special import softmax",
        "from softmax_utils.exercises import EXERCISES\n"
        "softmax = lambda f: EXERCISES['softmax'].solution(f[None])[0]",
    ],
)
def test_borrowing_earns_nothing_however_it_is_spelled(softmax):
    answer = solution("segment_softmax").replace("powers / powers.sum()", "softmax(scores[mine])")
    errors = lost("segment_softmax", f"{softmax}\n{answer}")
    assert errors.keys() == parts("segment_softmax")
    assert all(isinstance(error, hidden.Borrowed) for error in errors.values())


@pytest.mark.parametrize(
    ("task", "call"),
    [
        ("focal_loss", "expected.focal_loss(*a)"),
        ("classify", "su.train(*a[0], epochs=1).predict(a[2])"),
        ("classify", "RidgeClassifier().fit(*a[1]).predict(a[2])"),
    ],
)
def test_helpers_include_no_reference_and_no_trainer(task, call):
    imports = "import softmax_utils as su; from softmax_utils.grading.answer_key import expected\n"
    imports += "from sklearn.linear_model import RidgeClassifier\n"
    errors = lost(task, f"{imports}def {task}(*a): return {call}")
    assert [type(error) for error in errors.values()] == [hidden.Borrowed] * len(parts(task))


def test_messages_do_not_repeat_what_an_answer_saw():
    errors = lost("complement_loss", "def complement_loss(F, y): raise ValueError(F)")
    assert str(errors["tiny"]) == "complement_loss raises ValueError for confident right answers."


DIFFERENCES = {
    "forward": "(J(x + {h} * e) - J(x)) / {h}",
    "backward": "(J(x) - J(x - {h} * e)) / {h}",
    "central": "(J(x + {h} * e) - J(x - {h} * e)) / (2 * {h})",
    "relative": "(J(x * (1 + {h} * e)) - J(x * (1 - {h} * e))) / (2 * {h} * (x * e).sum())",
    "fourth": "sum(c * J(x + k * {h} * e) for k, c in enumerate([1, -8, 0, 8, -1], -2)) / 12 / {h}",
}
MEASURED = """
exact = {task}
def slopes(J, x):
    x = np.asarray(x, float)
    return np.reshape([{difference} for e in np.eye(x.size).reshape(-1, *x.shape)], x.shape)
def {task}(W, *rest):
    if {task!r} == "temperature_slope":
        from softmax_utils import cross_entropy
        return slopes(lambda T: cross_entropy(W / T, rest[0]), rest[1])
    result = exact(W, *rest)[0], slopes(lambda W: exact(W, *rest)[0], W)
    if {task!r} == "z_loss":
        result += (slopes(lambda b: exact(W, b, *rest[1:])[0], rest[0]),)
    return result
"""


@pytest.mark.parametrize("method", DIFFERENCES)
@pytest.mark.parametrize("task", [task for task in TASKS if TASKS[task] == "2_gradients"])
def test_a_numerical_gradient_earns_only_the_points_for_the_value(task, method):
    for h in 1e-3, 1e-5, 2**-26:
        measured = MEASURED.format(task=task, difference=DIFFERENCES[method].format(h=h))
        errors = lost(task, solution(task) + measured)
        assert errors.keys() == parts(task) - {"value"}
        assert all(
            re.search("is wrong|inf or NaN|may measure|loops", str(e)) for e in errors.values()
        )


def test_a_complex_step_is_a_numerical_gradient_too():
    answer = """
def temperature_slope(scores, labels, T):
    F = (scores - scores.max(axis=1, keepdims=True)) / (T + 1e-20j)
    return np.mean(np.log(np.exp(F).sum(axis=1)) - F[range(len(F)), labels]).imag / 1e-20
"""
    assert isinstance(lost("temperature_slope", answer)["values"], hidden.InDoubt)


def test_an_exact_formula_that_loses_digits_is_in_doubt_and_a_wrong_one_is_not():
    answer = """
from softmax_utils import log_softmax
def temperature_slope(scores, labels, T):
    log_p = log_softmax(scores / T)
    return np.mean(log_p[range(len(labels)), labels] - (np.exp(log_p) * log_p).sum(axis=1)) / T
"""
    assert isinstance(lost("temperature_slope", answer)["values"], hidden.InDoubt)
    assert isinstance(lost("temperature_slope", answer[:-1] + "**2")["values"], hidden.WrongAnswer)


def explanation(task, answer, part):
    names, hidden.put_off = {"np": np, "grading": grading, "su": su}, []
    try:
        exec("from softmax_utils import cross_entropy, softmax_loss\n" + answer, names)
        for own in part, *parts(task) - {part}:
            exec("#" + SOURCE[TASKS[task]][f"{task}-{own}"].source.split("### BEGIN")[1], names)
        with np.errstate(all="ignore"):
            return examples.explained(hidden.put_off[:1], hidden.put_off[1:])
    finally:
        hidden.put_off = None


# A piece of a solution that MISTAKES replaces, and words of the mistake that feedback must name.
NAMED = {
    " - scores[mine].max()": "no shift",
    "scores[mine].max()": "One maximum serves all",
    "logaddexp(0, scores[ruled_out] - others)": "or exp overflows",
    "shortfall[true] = 0": "among its own rivals",
    "dF.sum(axis=0)": "by N twice",
    "np.mean(": "sum over the batch",
    "[:, ::-1]": "from the worst",
    "scores, order, axis": "each class's place",
    " + reg * np.sum(W**2)": "missing from the loss",
    "2 * reg": "factor of 2",
    "costs[y]": "transposed",
    "shortfall < cap": "exactly at the cap",
    " & (shortfall < cap)": "cap is ignored",
    "max(limit, np.linalg.norm(G))": "scaled to the limit",
    "-np.expm1(-losses)": "no digits left",
    "** gamma": "exponent",
    "2 * shortfall": "2 is missing",
    "+ margin": "fixed at 1",
    "1 + 2 * alpha * log_Z": "left out",
    "T**2": "power of T",
    "loss < losses": "A tie",
    ">= patience": "too long",
    "np.union1d(labels, predicted)": "only predicted",
}
NO_WRONG_VALUE = "p = scores", "W -=", "np.array([x @ W", "apply_along_axis"


@pytest.mark.parametrize(("task", "right", "wrong", "noticed_by"), MISTAKES)
def test_feedback_has_a_small_failing_input_and_names_no_other_mistake(
    task, right, wrong, noticed_by
):
    if task != "classify" and not any(words in wrong for words in NO_WRONG_VALUE):
        found = explanation(task, solution(task).replace(right, wrong), noticed_by.split()[0])
        assert "expected" in found["listing"] and len(found["listing"]) < 2000
        assert [NAMED[right] in says for says in found["mistakes"]] == [True] * (right in NAMED)


@pytest.mark.parametrize("task", sorted(TASKS.keys() - {"classify"}))
def test_a_right_answer_has_no_failing_input(task):
    assert not any(explanation(task, solution(task), part) for part in parts(task))


@pytest.mark.parametrize("task", [t for t in TASKS if re.search(r"_loss|slope", t)])
def test_a_visible_example_catches_a_sum_for_a_mean(task):
    summed = solution(task).replace("np.mean(", "np.sum(").replace(" / len(X)", "")
    first = next(c.source for k, c in SOURCE[TASKS[task]].items() if k.startswith(f"{task}-val"))
    with pytest.raises(AssertionError):
        exec(
            f"{summed}\n{first.split('### BEGIN HIDDEN')[0]}",
            {"np": np, "assert_allclose": np.testing.assert_allclose},
        )


def test_the_tip_on_looking_at_scans_works():
    (tip,) = re.findall(r"```python\n(.*?)```", SOURCE[NAMES[2]]["classify-task"].source, re.S)
    exec(f"{SOURCE[NAMES[2]]['setup'].source}\n{tip}", {})


def lesson_functions():
    """Every function that a student could paste: from a lesson, its solutions or the package."""
    found = [exercise.solution for exercise in EXERCISES.values()]
    found += [su.softmax, su.log_softmax, su.cross_entropy, su.hinge, su.softmax_loss, su.svm_loss]
    for path in COURSE.parent.glob("*.ipynb"):
        if path.name.startswith("11_"):  # its functions take tensors, and the tasks give arrays
            continue
        names = {"np": np, "su": su}
        for cell in nbformat.read(path, 4).cells:
            for node in ast.parse(cell.source).body if cell.cell_type == "code" else []:
                if isinstance(node, ast.FunctionDef):
                    node.args.defaults = [
                        d for d in node.args.defaults if isinstance(d, ast.Constant)
                    ]
                    exec(ast.unparse(node), names)
                    found.append(names[node.name])
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_pasting_from_the_lessons_earns_nothing(name, monkeypatch):
    """Each function is tried as each task's answer, on as many arguments as it takes."""
    monkeypatch.setattr(hidden, "run_as_own_work", lambda answer, case, _: judge.run(answer, case))
    functions = lesson_functions()
    assert len(functions) > 100
    for task in (task for task in TASKS if TASKS[task] == name and task != "classify"):
        tests = [
            SOURCE[name][f"{task}-{part}"].source.split("### BEGIN")[1] for part in parts(task)
        ]
        for function in functions:
            kinds = [
                parameter.kind for parameter in inspect.signature(function).parameters.values()
            ]
            count = kinds.count(inspect.Parameter.POSITIONAL_OR_KEYWORD)
            names = {"np": np, "grading": grading, task: lambda *a, f=function, n=count: f(*a[:n])}
            for test in tests:
                with pytest.raises(hidden.WrongAnswer):
                    exec(f"#{test}", names)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"hidden": 64, "epochs": 10}])
def test_the_lessons_trainer_does_not_read_the_scans(settings):
    train, _, scans = hidden.Inputs(np.random.default_rng(0)).images(scanned=True)
    assert su.train(*train, **settings).score(*scans) < 0.4
