import json
import shutil

import pytest

from softmax_utils import launcher
from softmax_utils.saving import WIDGET_VIEW, before_save

FIRST = "01_softmax_definition.ipynb"


def start(folder):
    launcher.main([str(folder), "--no-launch"])


def test_a_second_start_keeps_edits_and_restores_what_is_missing(tmp_path, capsys):
    folder = tmp_path / "mes leçons"
    start(folder)
    (folder / FIRST).write_text("my work")
    (folder / "03_log_loss.ipynb").unlink()
    start(folder)
    assert (folder / FIRST).read_text() == "my work"
    assert len(list(folder.glob("*.ipynb"))) == len(list(launcher.LESSONS.glob("*.ipynb"))) > 0
    assert "newer" not in capsys.readouterr().out.replace(str(folder), "")


def test_a_new_edition_arrives_beside_the_learners_copy(tmp_path, monkeypatch, capsys):
    folder, release = tmp_path / "mine", tmp_path / "release"
    release.mkdir()
    shutil.copy(launcher.LESSONS / FIRST, release)
    monkeypatch.setattr(launcher, "LESSONS", release)
    start(folder)
    (folder / FIRST).write_text("my work")
    (release / FIRST).write_text(json.dumps({"cells": [{"source": "better"}]}))
    start(folder)
    assert f"{FIRST} has a newer version" in capsys.readouterr().out
    (newer,) = folder.glob("01_softmax_definition.*.ipynb")
    assert newer.read_text() == (release / FIRST).read_text()
    newer.write_text("more work")
    start(folder)
    assert [(folder / FIRST).read_text(), newer.read_text()] == ["my work", "more work"]


def test_an_unusable_folder_gets_a_plain_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot put the lessons in .*file"):
        start(tmp_path / "file" / "lessons")


@pytest.mark.parametrize("own_widget", [False, True])
def test_saving_strips_explorers_but_not_a_learners_widgets(own_widget):
    explorer, other = {"image/png": "still", WIDGET_VIEW: {}}, {WIDGET_VIEW: {}}
    outputs = [{"data": explorer}, {"text": "hi"}] + [{"data": other}] * own_widget
    notebook = {"cells": [{}, {"outputs": outputs}], "metadata": {"widgets": {}}}
    before_save({"type": "notebook", "content": notebook})
    assert explorer == {"image/png": "still"} and WIDGET_VIEW in other
    assert ("widgets" in notebook["metadata"]) == own_widget
