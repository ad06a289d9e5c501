"""What a learner sees when an answer raises, prints or never returns."""

import sys
import time
from html import escape

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import softmax_utils as su
from softmax_utils.checker import verdict
from softmax_utils.exercises import EXERCISES, check, progress, solution


def spins(scores):
    while True:
        pass


def on_one_line(scores):
    while True: pass  # noqa: E701  # fmt: skip


def catches_everything(scores):
    while True:
        try:
            while True:
                try:
                    scores = scores + 1
                except:  # noqa: E722
                    continue
        except BaseException:
            continue


def prints_for_ever(scores):
    while True:
        print(su.softmax(scores))


def sleeps(scores):
    while True:
        time.sleep(0.01)


def only_for_large_scores(scores):
    while np.isnan(np.exp(scores) / np.exp(scores)).any():
        scores = scores * 1
    return su.softmax(scores)


@pytest.mark.parametrize(
    "answer",
    [spins, on_one_line, catches_everything, prints_for_ever, sleeps, only_for_large_scores],
)
def test_an_endless_loop_is_stopped_and_undoes_a_pass(answer, monkeypatch):
    assert check("softmax", su.softmax)
    monkeypatch.setattr(verdict, "SECONDS", 0.2)
    tracer, stream = sys.gettrace(), sys.stdout
    result = check("softmax", answer)
    assert "never end" in result.prose and f"in {answer.__name__}:" in result.prose
    assert "softmax                   not right yet" in progress(2).message
    assert (sys.gettrace(), sys.stdout) == (tracer, stream)


def test_an_interrupt_goes_through_and_keeps_a_pass():
    def interrupted(scores):
        raise KeyboardInterrupt

    check("softmax", su.softmax)
    with pytest.raises(KeyboardInterrupt):
        check("softmax", interrupted)
    assert "softmax                   passed" in progress(2).message


def test_a_slow_import_is_neither_stopped_nor_counted(tmp_path, monkeypatch):
    def answer(scores):
        import slow_to_load

        return slow_to_load.softmax(scores)

    (tmp_path / "slow_to_load.py").write_text(
        "import time\ntime.sleep(1.2)\nfrom softmax_utils import softmax"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(verdict, "SECONDS", 1)
    assert check("softmax", answer).passed


def test_a_half_written_answer_is_an_attempt():
    def begun(scores):
        scores = scores - 1
        raise NotImplementedError

    assert "`raise NotImplementedError`. Remove that line" in check("softmax", begun).prose


@pytest.mark.parametrize("line", ["a line\n", "one long line, "])
@pytest.mark.parametrize("factor", [1, 2])
def test_prints_appear_once_below_the_verdict_and_cut_short(line, factor, capsys):
    def chatty(scores):
        print("first")
        print(line * 5000, file=sys.stderr)
        return factor * su.softmax(scores)

    result = check("softmax", chatty)
    assert result.passed == (factor == 1) and capsys.readouterr() == ("", "")
    assert result.message.count("first") == 1 and result.message.endswith("left out]")
    assert len(result.message.splitlines()) < 35 and len(result.message) < 3000


def test_a_learners_text_stays_text():
    def shout(scores):
        raise ValueError("<script>")

    for answer in [shout, lambda scores: "<script>", lambda scores: print("<script>")]:
        html = check("softmax", answer)._repr_html_()
        assert "<script>" not in html and "&lt;script&gt;" in html


@pytest.mark.parametrize("answer", [su.softmax, np.exp, EXERCISES["softmax"].starter])
def test_hints_and_the_solution_are_folded_under_every_verdict(answer):
    result = check("softmax", answer)
    shown, *folds = result._repr_html_().split("<details")
    secrets = [*EXERCISES["softmax"].hints, solution("softmax").listing]
    for secret, fold in zip(secrets, folds, strict=True):
        assert escape(secret) in fold and escape(secret) not in shown
        assert secret not in result.message and " open" not in fold.partition(">")[0]


def test_in_a_kernel_an_error_names_the_cells_line_and_displays_are_kept(tmp_path):
    source = """import numpy as np
from softmax_utils.exercises import check
def total(terms):
    return np.sum(terms, axis=2)
def softmax(scores):
    display("shown")
    return scores / total(scores)
check("softmax", softmax)"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    NotebookClient(notebook).execute(cwd=tmp_path)
    (output,) = notebook.cells[0].outputs
    assert "line 4, in total: return np.sum(terms, axis=2)" in output.data["text/plain"]
    assert output.data["text/plain"].endswith("\n'shown'")
