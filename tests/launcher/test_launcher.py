import json
import shutil

import nbformat
import pytest

from softmax_utils.exercises import LESSONS, check
from softmax_utils.launcher import command as launcher, folder as lessons
from softmax_utils.launcher.save_hook import WIDGET_VIEW, before_save

FIRST = "01_softmax_definition.ipynb"
BETTER = {"cell_type": "markdown", "metadata": {}, "source": ["better"]}


def start(folder):
    launcher.main([str(folder), "--no-launch"])


def test_a_second_start_keeps_edits_and_restores_what_is_missing(tmp_path, capsys):
    folder = tmp_path / "mes leçons"
    start(folder)
    (folder / FIRST).write_text("my work")
    (folder / "03_log_loss.ipynb").unlink()
    start(folder)
    assert (folder / FIRST).read_text() == "my work"
    assert len(list(folder.glob("*.ipynb"))) == len(list(lessons.NOTEBOOKS.glob("*.ipynb"))) > 0
    assert "newer" not in capsys.readouterr().out.replace(str(folder), "")


def test_a_new_edition_arrives_beside_the_learners_copy(tmp_path, monkeypatch, capsys):
    folder, release = tmp_path / "mine", tmp_path / "release"
    release.mkdir()
    shutil.copy(lessons.NOTEBOOKS / FIRST, release)
    monkeypatch.setattr(lessons, "NOTEBOOKS", release)
    start(folder)
    (folder / FIRST).write_text("my work")
    (release / FIRST).write_text(json.dumps({"cells": [BETTER]}))
    start(folder)
    assert f"{FIRST} has a newer version" in capsys.readouterr().out
    (newer,) = folder.glob("01_softmax_definition.*.ipynb")
    assert "better" in newer.read_text()
    newer.write_text("more work")
    start(folder)
    assert [(folder / FIRST).read_text(), newer.read_text()] == ["my work", "more work"]


def test_an_unusable_folder_gets_a_plain_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot put the lessons in .*file"):
        start(tmp_path / "file" / "lessons")
    with pytest.raises(SystemExit, match="no home folder for ~nosuchuser"):
        start("~nosuchuser/x")


def test_a_read_only_folder_opens_if_it_has_lessons(tmp_path, monkeypatch, capsys):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    shutil.copy(lessons.NOTEBOOKS / FIRST, tmp_path)
    monkeypatch.setattr(type(tmp_path), "mkdir", refuse)
    monkeypatch.setattr(launcher, "_start_jupyterlab", lambda *_: None)
    launcher.main([str(tmp_path)])
    assert f"Opening {FIRST}" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments, passed_on",
    [
        ("mine", []),
        ("mine --port 8890 --allow-root", ["--port=8890", "--allow-root"]),
        ("--port 8890 --no-browser mine", ["--port=8890", "--no-browser"]),
        (
            "--ServerApp.base_url /x mine --ip=127.0.0.1",
            ["--ServerApp.base_url=/x", "--ip=127.0.0.1"],
        ),
    ],
)
def test_other_options_go_to_jupyter(arguments, passed_on, tmp_path, monkeypatch):
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launcher, "_start_jupyterlab", lambda *given: started.extend(given))
    launcher.main(arguments.split())
    assert started == [tmp_path / "mine" / FIRST, passed_on]


def test_a_second_folder_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        launcher.main(["--no-launch", "my", "lessons"])
    assert "one folder only" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_lesson_in_progress_is_reopened(tmp_path, monkeypatch):
    def save(number, name=None, **changes):
        path = min(folder.glob(f"{number:02}*.ipynb"))
        notebook = nbformat.read(path, 4)
        notebook.cells[1].update(changes)
        nbformat.write(notebook, folder / (name or path.name))

    def opened():
        copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
        names = {lessons.lesson_in_progress(place).name for place in (folder, copy)}
        shutil.rmtree(copy)
        (name,) = names
        return name

    start(folder := tmp_path / "mine")
    monkeypatch.chdir(folder)
    save(10)  # a glance
    assert opened() == FIRST
    save(1, execution_count=1)
    save(10, execution_count=1)
    assert opened() == FIRST
    for exercise, expected in zip(LESSONS[2], ["02", "02", "10"], strict=True):
        check(exercise.name, exercise.solution)  # checked, though not saved
        assert opened().startswith(expected)
    save(10, execution_count=None)
    assert opened() == "03_log_loss.ipynb"
    save(3, "03_log_loss-Copy1.ipynb", source="my work")
    assert opened() == "03_log_loss-Copy1.ipynb"


@pytest.mark.parametrize(
    "own", [[], [{WIDGET_VIEW: {}}], [{WIDGET_VIEW: {}, "image/png": "ipympl"}]]
)
def test_saving_strips_explorers_but_not_a_learners_widgets(own):
    explorer = {"image/png": "STILL", "text/plain": ["<Explorer: bars>"], WIDGET_VIEW: {}}
    shown = {"data": explorer, "metadata": {"image/png": {"alt": '"a" < b', "width": 9}}}
    outputs = [shown, {"text": "hi"}, *({"data": data} for data in own)]
    notebook = {"cells": [{}, {"outputs": outputs}], "metadata": {"widgets": {}}}
    for _ in range(2):
        before_save({"type": "notebook", "content": notebook})
    assert set(explorer) == {"text/plain", "text/html"} and all(WIDGET_VIEW in data for data in own)
    assert ("widgets" in notebook["metadata"]) == bool(own)
    visible, folded = explorer["text/html"].split("<details>")
    assert "Run All Above" in visible and "STILL" not in visible
    assert 'base64,STILL" alt="&quot;a&quot; &lt; b"' in folded
