"""Progress lasts, in the learner's own folder and nowhere else."""

import subprocess
import sys

import numpy as np
import pytest

import softmax_utils as su
from softmax_utils.exercises import EXERCISES, check, progress
from softmax_utils.launcher.folder import copy_lessons
from tests import ROOT

START = "import os, softmax_utils as su; from softmax_utils.exercises import *\n"


def kernel(folder, code):
    command = [sys.executable, "-c", START + code]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)


def printed(folder, code):
    return kernel(folder, code).communicate()[0]


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    copy_lessons(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pass_lesson_2():
    for name in ["softmax", "log_mean_exp", "log_sigmoid"]:
        assert check(name, EXERCISES[name].solution)


def test_progress_survives_a_restart_and_says_what_is_next(lessons):
    pass_lesson_2()
    check("odds", lambda *case: 0)
    (lessons / "mine").mkdir()
    shown = printed(lessons / "mine", "os.chdir(os.sep); print(progress(2), progress())")
    assert "Lesson 02: 3 of 3 passed. Next: lesson 03." in shown
    assert f"The course: 3 of {len(EXERCISES)} passed. Next: odds, in lesson 01." in shown
    assert "01  odds                      not right yet" in shown


def test_running_a_fresh_copy_of_a_lesson_keeps_a_pass(lessons):
    pass_lesson_2()
    assert "not attempted" in check("softmax", EXERCISES["softmax"].starter).message
    assert "3 of 3" in progress(2).message


def test_two_notebooks_keep_each_others_results(lessons):
    answers = {"softmax": "su.softmax", "svm_loss": "su.svm_loss"}
    loop = "for _ in range(10): assert check({!r}, {}) and 'unreadable' not in str(progress())"
    kernels = [kernel(lessons, loop.format(*pair)) for pair in 2 * list(answers.items())]
    for running in kernels:
        running.communicate()
        assert running.returncode == 0
    assert "The course: 2 of" in progress().message


def test_a_crash_in_mid_write_leaves_the_earlier_records(lessons):
    pass_lesson_2()
    printed(lessons, "os.replace = lambda *_: os._exit(1); check('softmax', abs)")
    assert "3 of 3" in progress(2).message


def test_an_answer_that_kills_the_kernel_has_not_passed(lessons):
    pass_lesson_2()
    printed(lessons, "check('softmax', lambda scores: os._exit(1))")
    assert "2 of 3 passed. Next: softmax" in progress(2).message


@pytest.mark.parametrize("damage", [b"", b"pas", b"\xff\xfe\0", b"\0" * 7, None])
def test_a_damaged_record_costs_one_check(lessons, damage):
    pass_lesson_2()
    (record,) = lessons.glob(".*/softmax.progress")
    record.unlink()
    record.mkdir() if damage is None else record.write_bytes(damage)
    assert "2 of 3" in progress(2).message and "unreadable" in progress(2).message
    result = check("softmax", su.softmax)
    assert result.passed and ("could not be saved" in result.message) == (damage is None)
    assert "3 of 3" in progress(2).message


def test_lessons_that_came_without_the_launcher_keep_progress_too(tmp_path):
    (tmp_path / "02_overflow_and_normalization.ipynb").touch()
    printed(tmp_path, "check('softmax', su.softmax)")
    assert "1 of 3" in printed(tmp_path, "print(progress(2))")


def test_nothing_is_written_in_the_repository_or_an_unrelated_folder(tmp_path, monkeypatch):
    for folder in [ROOT / "notebooks", tmp_path]:
        monkeypatch.chdir(folder)
        before = set(folder.iterdir())
        check("log_sigmoid", lambda x: -np.logaddexp(0, -x))
        assert "log_sigmoid               passed" in progress(2).message
        assert set(folder.iterdir()) == before
