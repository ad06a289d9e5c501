"""A made-up class through each LMS's round trip, with the real command and real nbgrader."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.helpers.assignments import COURSE, NAMES, cells, points, read
from tests.helpers.made_up_class import (
    COMMAND,
    NAME,
    Canvas,
    Moodle,
    after,
    as_csv,
    filled_in,
    grades,
    hand_in,
    mark,
    nbgrader,
    page_text,
    rows_of,
    snapshot,
    softmax_grade,
    zipped,
)

pytestmark = pytest.mark.slow
SOLUTION = {key: cell.source for key, cell in cells(read(COURSE / "source", NAME)).items()}
FILE = f"{NAME}.ipynb"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "course with spaces"
    softmax_grade(folder.parent, "new", folder.name, env={"PATH": ""})
    return folder


@pytest.fixture
def course(fresh, tmp_path):
    course = shutil.copytree(fresh, tmp_path / fresh.name)
    with (course / "nbgrader_config.py").open("a") as settings:
        settings.write("c.Execute.timeout = 10\n")
    return course


def with_line(line, task="segment_softmax"):
    return SOLUTION[task].replace("### BEGIN SOLUTION", line)


def outcome(row):
    return row["status"], float(row["score"]) if row["score"] else None


@pytest.mark.parametrize("name", NAMES)
def test_the_students_edition_holds_nothing_private_and_the_solution_everything(fresh, name):
    assert [path.name for path in (fresh / "release" / name).iterdir()] == [f"{name}.ipynb"]
    edition, seed = read(fresh / "release", name), (fresh / "seed.txt").read_text().strip()
    assert len(seed) == 32 and not any(cell.get("outputs") for cell in edition.cells)
    assert not re.search(f"SOLUTION|HIDDEN|Model answer|Rubric|{seed}", nbformat.writes(edition))
    assert re.search("(?s)SOLUTION.*Rubric", nbformat.writes(read(fresh / "solution", name)))
    for line in re.findall(
        r"^py.* run softmax-tutorial", (COURSE.parents[1] / "README.md").read_text("utf-8"), re.M
    ):
        assert line in cells(edition)["rules"].source


def test_new_overwrites_nothing(course):
    (course / "source" / NAME / FILE).write_text("mine")
    before = snapshot(course)
    softmax_grade(course, "new", ".")
    assert snapshot(course) == before


@pytest.mark.parametrize("lms", [Canvas, Moodle])
def test_the_round_trip(course, lms, tmp_path):
    checked = (
        f"import no_such_library as check\n{SOLUTION['focal_loss']}\ncheck.compare(focal_loss)"
    )
    comparison = "from softmax_utils import softmax, cross_entropy as complement_loss"
    on_own_softmax = "def softmax(f):\n    return np.exp(f - np.logaddexp.reduce(f))\n"
    on_own_softmax += SOLUTION["segment_softmax"].replace(
        "powers / powers.sum()", "softmax(scores[mine])"
    )
    compared = filled_in(course, segment_softmax=on_own_softmax)
    for key in "segment_softmax", "complement_loss":
        after(compared, key, new_code_cell(comparison))
    # Slow on one example and on one hidden input of the same test: together, over the limit.
    nap = "import time; time.sleep(5.5 * (scores.max() > 800 and scores.min() > -100))"
    slow = with_line(nap, "ranking_loss")
    written = filled_in(course, shift="It cancels.", ruled_out="It learns <b>nothing</b>.")
    blank = read(course / "release", NAME)
    work = {
        (1, "Zoë", "Müller"): {"Untitled.ipynb.txt": filled_in(course)},
        (2, "Ann", "Lee"): {FILE: written},
        (3, "Ann", "Lee"): {FILE: filled_in(course, focal_loss=None)},
        (4, "Added", "Cell"): {FILE: after(filled_in(course), "shift", new_markdown_cell("So."))},
        (5, "Checked", "Work"): {FILE: filled_in(course, focal_loss=checked)},
        (6, "Second", "File"): {FILE: blank, f"{NAME} (1).ipynb": filled_in(course)},
        (7, "Compared", "Later"): {FILE: compared},
        (8, "Slow", "Right"): {FILE: filled_in(course, ranking_loss=slow)},
        (9, "Wrong", "File"): {"essay.pdf": b"%PDF"},
        (10, "Handed", "Late"): {FILE: filled_in(course)},
        (11, "Never", "=Came"): {},
    }
    people, stranger = list(work), (77, "Not", "Enrolled")
    work[stranger] = {FILE: filled_in(course)}

    def download(version=0):
        files = {"readme.txt": b"", "../outside.ipynb": blank}
        for person, own in work.items():
            for copy, (name, file) in enumerate(own.items()):
                files[
                    lms.file(person, name, person[0] == 10, copy + version * (person[0] == 2))
                ] = file
        return zipped(tmp_path / "download.zip", files)

    def run(*arguments):
        said = softmax_grade(course, "run", NAME, *arguments)
        rows, upload = grades(course), rows_of(course / "upload" / f"{NAME}.csv")
        table = lms.sheet(people, late=[10])
        expected = table[:1]
        for person, row in zip(people, table[3 if lms is Canvas else 1 :], strict=False):
            status, score = outcome(rows[lms.student(person)])
            if status == "graded":
                expected.append([*row[: lms.column], f"{score:g}", *row[lms.column + 1 :]])
        assert upload == list(map(lms.uploaded, expected))
        return said, {person[0]: outcome(rows[lms.student(person)]) for person in people}

    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes(as_csv(lms.sheet(people, late=[10]), ";").encode("cp1252"))
    said, outcomes = run(download(), "--sheet", sheet)
    assert outcomes == dict.fromkeys([1, 5, 6, 7, 8, 10], ("graded", 40)) | {
        2: ("needs marking", 40),
        3: ("graded", 32),
        4: ("needs marking", 40),
        9: ("not graded", None),
        11: ("not submitted", None),
    }
    for words in "late): Handed Late", "essay.pdf", "readme.txt", "not matched to anyone", "=Came":
        assert words in said
    assert "1 of 10, focal_loss-values: several values" in said
    assert not re.search("(?i)warning|checksum", said) and not list(tmp_path.glob("outside*"))
    assert not any(cell.startswith("=") for row in rows_of(course / "grades.csv") for cell in row)
    second, fourth = lms.student(people[1]), lms.student(people[3])
    assert cells(read(course / "autograded" / fourth, NAME))["shift"].source == "So."

    # Marks reach the sheet with no second look at the code, and survive a regrade.
    mark(course, second, "shift", 4, comment=r"Say <why>, as $\alpha$ does.")
    mark(course, second, "ruled_out", 5)
    said, outcomes = run()
    assert "run: 0." in said and outcomes[2] == ("graded", 49)
    assert run(download(), "--again", second)[1] == outcomes
    with ZipFile(course / "upload" / f"{NAME}_feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    finished = [person for person in work if person[0] not in (4, 9, 11)]
    back = "feedback.ipynb" if lms is Canvas else "feedback.html"
    assert pages.keys() == {lms.file(p, back, p[0] == 10, int(p[0] == 6)) for p in finished}
    page = (course / "feedback" / second / NAME / f"{NAME}.html").read_bytes()
    for words in "Score: 49 / 50", "A judge ranks all", "- ordinary scores", "Say <why>, as":
        assert words in page_text(page)
    assert "<mi>α</mi>" in page.decode() and b"\\log" not in page
    returned = pages[lms.file(people[1], back)]
    assert not re.search(rb"<why>|<b>nothing|trial\.|Rubric", page + returned)
    assert (
        nbformat.validate(nbformat.reads(returned, 4)) is None
        if lms is Canvas
        else returned == page
    )

    # A mark stays with the answer that it was given for.
    first = shutil.copy(download(), tmp_path / "first.zip")
    work[people[1]] = {FILE: filled_in(course, shift="It cancels.", ruled_out="Changed.")}
    said, outcomes = run(download(version=1))
    assert "run: 1." in said and outcomes[2] == ("needs marking", 44)
    assert f"replaced the work of Ann Lee [{second}];" in said
    before = snapshot(course)
    assert "--allow-older" in softmax_grade(course, "run", NAME, first, succeeds=False)
    assert snapshot(course) == before
    (course / "adjustments.csv").write_text(
        f"assignment,student,points off,reason\n{NAME},{second},4,Late <i>"
    )
    assert run(first, "--allow-older")[1][2] == ("graded", 45)
    page = (course / "feedback" / second / NAME / f"{NAME}.html").read_bytes()
    assert "Score: 45 / 50" in page_text(page) and "4 off (Late <i>)" in page_text(page)
    assert len(list(course.glob(f"replaced/{second}/*/{FILE}"))) == 2

    # Withdrawn work is in doubt, and a score that was typed in the LMS stays.
    work[people[0]], table = {}, lms.sheet(people, late=[10])
    table[-2 if lms is Moodle else -3][lms.column] = "36"
    sheet.write_text(as_csv(table), "utf-8")
    said = softmax_grade(
        course, "run", NAME, download(version=2), "--sheet", sheet, "--allow-older"
    )
    assert "perhaps withdrawn; if not, give that zip with --partial): Zoë" in said
    assert f"--overwrite {lms.student(people[9])}" in said
    assert not re.search("Handed|Zoë", (course / "upload" / f"{NAME}.csv").read_text("utf-8"))


def unusual_submissions(course):
    """Each student's files, status and score, and words of their note."""

    def solved(**answers):
        return filled_in(course, **answers)

    edited = read(course / "release", NAME)
    for cell in edited.cells:
        if cell.cell_type == "code" and cell.metadata.nbgrader.grade:
            cell.source, cell.metadata.tags = "pass", ["skip-execution"]
            cell.metadata.nbgrader.points = 100
    copied, spare = solved(), read(course / "release", NAME).cells
    for index, cell in enumerate(spare):
        cell.id = f"copy-{index}"
    copied.cells = spare[::2] + copied.cells + spare[1::2]
    bare = solved(shift="It cancels.")
    for index, cell in enumerate(bare.cells):
        cell.metadata, cell.id = {}, f"new-{index}"
    kept = cells(solved())
    deleted = nbformat.v4.new_notebook(cells=[kept["focal_loss"], kept["ranking_loss"]])
    noise = "import sys; print('error'); print('careful', file=sys.stderr); print(scores)"
    noisy = solved(segment_softmax=with_line(noise) + "\n0.5")
    lines = ["1 / 0", "%cd /", "grading = 'soon'", "!pip install x", "%xmode Minimal", "input()"]
    lines += ["exit()", "np.seterr(all='raise')"]
    after(noisy, "focal_loss", new_code_cell("focal_loss = 0.5"))
    after(noisy, "setup", *map(new_code_cell, lines))
    in_question, in_test = solved(), solved(focal_loss=None)
    cells(in_question)["shift-question"].source += "\n\nThe factor cancels."
    cells(in_test)["focal_loss-values"].source += "\n" + cells(solved())["focal_loss"].source
    calling = with_line("print(e)", "focal_loss")
    in_setup = solved(focal_loss=calling)
    cells(in_setup)["setup"].source += "\nfrom math import e"
    helped = solved(focal_loss=with_line("absent.help()", "focal_loss"))
    after(helped, "setup", new_code_cell("import absent"))
    loop = with_line("while scores.max() > 100: pass")
    other = solved(focal_loss="def focal_loss(*_): return 0")
    return {
        "edited tests": ([edited], "graded", 0, ""),
        "untouched": ([read(course / "release", NAME)], "needs marking", 0, "untouched handout"),
        "the solution": (
            [read(course / "solution", NAME)],
            "needs marking",
            40,
            "solution's markers",
        ),
        "cells copied": ([copied], "graded", 40, ""),
        "metadata lost": ([bare], "needs marking", 40, "moved into the answer to shift"),
        "cells deleted": ([deleted], "needs marking", 16, "no cell for complement_loss"),
        "noisy é 名": ([noisy], "graded", 40, ""),
        "borrowed": (
            [solved(segment_softmax=with_line("import softmax_utils as s; s.softmax(scores)"))],
            "graded",
            32,
            "borrowed code in",
        ),
        "endless loop": ([solved(segment_softmax=loop)], "needs marking", 36, "out of time in"),
        "missing library": ([helped], "needs marking", 32, "needs absent"),
        "syntax error": (
            [solved(focal_loss="def focal_loss(:")],
            "needs marking",
            32,
            "syntax error",
        ),
        "in the question": ([in_question], "needs marking", 40, "moved into"),
        "in a test": ([in_test], "graded", 40, ""),
        "in the setup": ([in_setup], "graded", 40, ""),
        "helper below": (
            [after(solved(focal_loss=calling), "fit", new_code_cell("from math import e"))],
            "needs marking",
            32,
            "e is not defined by the time",
        ),
        "answer below": (
            [
                after(
                    solved(focal_loss="def focal_loss(*_): pass"),
                    "fit",
                    new_code_cell(SOLUTION["focal_loss"]),
                )
            ],
            "needs marking",
            32,
            "do not reach",
        ),
        "last comment": (
            [after(solved(), "fit", new_code_cell("# 6. So."))],
            "needs marking",
            40,
            "in another cell",
        ),
        "in a comment": (
            [after(solved(), "shift", new_code_cell("# So."))],
            "needs marking",
            40,
            "code cell beside",
        ),
        "at the end": (
            [after(solved(), "fit", new_markdown_cell("6. So."))],
            "needs marking",
            40,
            "in another cell",
        ),
        "in a PDF": ([solved(), b"%PDF"], "needs marking", 40, "may be in 1"),
        "two versions": ([other, solved()], "needs marking", 40, "may be the one meant"),
        "crash": ([solved(focal_loss="import os; os._exit(1)")], "not graded", None, "crashed"),
        "corrupt": ([b'{"cells": ['], "not graded", None, "not a readable notebook"),
        "another assignment": (
            [filled_in(course, NAMES[1])],
            "not graded",
            None,
            "no file is this",
        ),
    }


def test_unusual_submissions(course):
    expected = unusual_submissions(course)
    for student, (files, *_) in expected.items():
        for number, file in enumerate(files):
            hand_in(course, student, file, file=f"{number}.{'pdf' if file == b'%PDF' else 'ipynb'}")
    softmax_grade(course, "run", NAME)
    rows = grades(course)
    assert {s: outcome(row) for s, row in rows.items()} == {s: e[1:3] for s, e in expected.items()}
    for student, (*_, note) in expected.items():
        assert note in rows[student]["notes"] if note else not rows[student]["notes"], student
    assert "pip" not in str(
        [c.get("outputs") for c in read(course / "autograded/noisy é 名", NAME).cells]
    )
    # A score given in Formgrader settles a doubt.
    mark(course, "two versions", "setup", 0)
    softmax_grade(course, "run", NAME, "--again", "two versions")
    assert outcome(grades(course)["two versions"]) == ("graded", 40)


@pytest.mark.parametrize("name", NAMES[1:])
def test_each_assignment_runs_from_zero_to_full_marks(fresh, tmp_path, name):
    course = shutil.copytree(fresh, tmp_path / "course")
    hand_in(course, "right", filled_in(course, name), name)
    hand_in(course, "blank", read(course / "release", name), name)
    softmax_grade(course, "run", name)
    assert {student: outcome(row) for student, row in grades(course, name).items()} == {
        "right": ("graded", points(read(course / "source", name), "code")),
        "blank": ("needs marking", 0),
    }


def test_moodles_numbers_stay_within_an_assignment_and_its_maximum_scales(course, tmp_path):
    for name, person in (NAME, (5, "Ann", "Lee")), (NAMES[1], (5, "Bo", "Wu")):
        files = {Moodle.file(person, "work.ipynb"): filled_in(course, name)}
        rows = Moodle.sheet([person])
        rows[1][2], rows[1][5] = "", "100.00"
        (tmp_path / "sheet.csv").write_text(as_csv(rows))
        arguments = zipped(tmp_path / "in.zip", files), "--sheet", tmp_path / "sheet.csv"
        assert "scaled from 50" in softmax_grade(course, "run", name, *arguments)
        assert rows_of(course / "upload" / f"{name}.csv")[1][Moodle.column] == "80"
    assert [row["last_name"] for row in grades(course).values()] == ["Ann Lee"]

    before = snapshot(course)
    for arguments, words in [
        ([NAME, "--sheet", tmp_path / "sheet.csv"], "Ann Lee in the download, but Bo Wu"),
        ([NAMES[2], tmp_path / "in.zip"], "not for this assignment"),
        ([NAME, tmp_path / "sheet.csv"], "cannot be unpacked"),
        ([NAME, tmp_path / "absent.zip"], "absent.zip"),
        (["4_nothing"], "There are 1_log_loss"),
    ]:
        assert words in softmax_grade(course, "run", *arguments, succeeds=False)
        assert snapshot(course) == before


def test_work_and_marks_move_to_the_id_that_a_later_sheet_gives(course, tmp_path):
    people = [(11, "Ann", "Lee"), (12, "Ann", "Lee"), (13, "Bo", "Wu")]
    sheet, roster = tmp_path / "sheet.csv", tmp_path / "roster.csv"
    sheet.write_text(as_csv(Moodle.sheet(people)))
    # The roster has only the first Ann Lee, and only the second hands anything in.
    roster.write_text("id,name,email\ns1,Ann Lee,u11@example.org\n")
    files = {Moodle.file(person, FILE): filled_in(course, shift="So.") for person in people[1:]}
    said = softmax_grade(course, "run", NAME, zipped(tmp_path / "1.zip", files), "--sheet", roster)
    assert "by name" in said and "not matched" in said
    mark(course, "s1", "shift", 2)
    mark(course, f"{NAME}-participant-13", "shift", 3)
    assert "run: 0." in softmax_grade(course, "run", NAME, "--sheet", sheet)
    softmax_grade(course, "run", NAME, "--again")
    assert {student: outcome(row) for student, row in grades(course).items()} == {
        "s1": ("not submitted", None),
        "u12@example.org": ("graded", 42),
        "u13@example.org": ("graded", 43),
    }
    files = {Moodle.file(person, FILE): filled_in(course, NAMES[1]) for person in people}
    softmax_grade(course, "run", NAMES[1], zipped(tmp_path / "2.zip", files), "--sheet", sheet)
    assert grades(course, NAMES[1]).keys() == grades(course).keys()
    assert [row["score"] for row in grades(course, NAMES[1]).values()] == ["40.0"] * 3


def test_an_exercise_can_be_added_after_grading_and_a_failure_changes_nothing(course):
    hand_in(course, "early", filled_in(course, shift="It cancels."))
    softmax_grade(course, "run", NAME)
    mark(course, "early", "shift", 3)
    guide = (COURSE.parents[1] / "docs/instructors.md").read_text(encoding="utf-8")
    added = [new_code_cell(code) for code in re.findall(r"```python\n(.*?)```", guide, re.S)]
    roles = (
        {"grade_id": "lead", "solution": True},
        {"grade_id": "lead-values", "grade": True, "points": 2},
    )
    for cell, role in zip(added, roles, strict=True):
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        cell.metadata.nbgrader = plain | role
    path = course / "source" / NAME / FILE
    source = nbformat.writes(after(read(course / "source", NAME), "ruled_out", *added))

    for right, wrong in [
        ("np.diff(", "-np.diff("),
        ("### END SOLUTION", ""),
        ('"shift"', '"moved"'),
        ("{", ""),
    ]:
        path.write_text(source.replace(right, wrong), encoding="utf-8")
        before = snapshot(course)
        assert "Nothing was changed" in softmax_grade(course, "revise", NAME, succeeds=False)
        assert snapshot(course) == before
    for text in (
        source.replace("### END SOLUTION", ""),
        source.replace('"points": 2', '"points": 0'),
    ):
        path.write_text(text, encoding="utf-8")
        before = snapshot(course)
        command = [sys.executable, "-m", "nbgrader", "generate_assignment", NAME, "--force"]
        assert (
            b"Nothing was changed"
            in subprocess.run(command, cwd=course, capture_output=True).stderr
        )
        assert snapshot(course) == before

    path.write_text(source, encoding="utf-8")
    softmax_grade(course, "revise", NAME)
    hand_in(course, "later", filled_in(course))
    softmax_grade(course, "run", NAME)
    rows = grades(course)
    assert (outcome(rows["later"]), rows["later"]["max_score"]) == (("graded", 42), "52.0")
    assert (
        outcome(rows["early"]) == ("needs marking", 43)
        and "older edition" in rows["early"]["notes"]
    )


def test_an_interrupted_run_goes_on_where_it_stopped(course):
    for number in range(20):
        hand_in(course, f"s{number}", filled_in(course))
    # A job in the background inherits a deafness to Ctrl-C.
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), "cwd": course}
    with subprocess.Popen([*COMMAND, "run", NAME], stderr=subprocess.PIPE, **options) as process:
        while not list(course.glob(f"autograded/*/*/{FILE}")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Run the same command" in process.stderr.read()
    left = 20 - len(list(course.glob(f"autograded/*/*/{FILE}")))
    assert 0 < left < 20 and f"run: {left}." in softmax_grade(course, "run", NAME)
    assert [outcome(row) for row in grades(course).values()] == [("graded", 40)] * 20


def test_nbgraders_own_commands_give_the_same_results(course):
    nbgrader(course, "generate_assignment", NAME, "--force")
    nbgrader(course, "generate_solution", NAME, "--force")
    hand_in(course, "ann", filled_in(course, shift="It cancels.", focal_loss=None))
    (course / "adjustments.csv").write_text(f"assignment,student,points off\n{NAME},ann,1")
    assert "checksum" not in nbgrader(course, "autograde", NAME)
    mark(course, "ann", "shift", 3)
    for command in ["autograde", NAME, "--force"], ["generate_feedback", NAME], ["export"]:
        nbgrader(course, *command)
    theirs = snapshot(course)
    assert outcome(grades(course)["ann"]) == ("graded", 34)
    assert "run: 0." in softmax_grade(course, "run", NAME)
    for path in course / "grades.csv", course / "feedback/ann" / NAME / f"{NAME}.html":
        assert path.read_bytes() == theirs[path]


def test_nbgraders_own_late_penalty_follows_the_marks(course):
    with (course / "nbgrader_config.py").open("a") as settings:
        settings.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    nbgrader(course, "db", "assignment", "add", NAME, "--duedate", "2027-01-01 12:00 UTC")
    hand_in(course, "ann", filled_in(course, shift="So."))
    hand_in(course, "ann", b"2027-01-01 14:00 UTC", file="timestamp.txt")
    softmax_grade(course, "run", NAME)
    mark(course, "ann", "shift", 3)
    assert "2:00:00 late" in softmax_grade(course, "run", NAME)
    assert outcome(grades(course)["ann"]) == ("graded", 0)


def test_a_submission_sees_only_its_own_folder(course, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaches = [
            f"open({str(course / 'seed.txt')!r}).read()",
            f"open({str(course / 'gradebook.db')!r}, 'ab').write(b'')",
            f"open({str(COURSE / 'source' / NAME / FILE)!r}).read()",
            f"open({str(tmp_path / 'other.txt')!r}).read()",
            "open(np.__file__, 'a')",
            f"__import__('socket').create_connection({server.getsockname()})",
            "__import__('os').environ['PASSWORD']",
            "open('own.txt', 'w').write('')",
        ]
        (tmp_path / "other.txt").touch()
        tried = after(filled_in(course), "setup", *map(new_code_cell, reaches))
        hand_in(course, "ann", tried)

        def reached(*options, **environment):
            softmax_grade(
                course,
                "run",
                NAME,
                "--again",
                *options,
                env=os.environ | {"PASSWORD": "x"} | environment,
            )
            graded = read(course / "autograded/ann", NAME).cells
            return [
                c.source for c in graded if c.source in reaches and "error" not in str(c.outputs)
            ]

        assert reached() == reaches[-1:]
        before = snapshot(course)
        said = softmax_grade(course, "run", NAME, succeeds=False, env={"PATH": ""})
        assert "--accept-no-sandbox" in said and snapshot(course) == before
        assert reached("--accept-no-sandbox", PATH="") == reached(PATH="") == reaches


def test_the_limit_on_open_files_is_raised(course):
    hand_in(course, "ann", filled_in(course))
    import resource  # which Windows lacks

    low = 24, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    softmax_grade(
        course, "run", NAME, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, low)
    )
    assert outcome(grades(course)["ann"]) == ("graded", 40)


def test_the_students_copy_has_no_answers_and_checks_a_handout(fresh, tmp_path):
    with ZipFile(fresh / "release/softmax-tutorial.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        archive.extractall(tmp_path)
    assert not re.search(rb"def (focal_loss|z_loss|macro_f1)|\| Points \| Rubric", everything)

    def verdict(notebook, name=NAME):
        (tmp_path / "work").mkdir(exist_ok=True)
        nbformat.write(notebook, tmp_path / "work" / f"renamed {name}.ipynb")
        code = cells(read(fresh / "release", name))["fit"].source.replace("\nfit_", "\nr = fit_")
        command = [
            sys.executable,
            "-c",
            f"import sys; sys.modules['nbgrader'] = None\n{code}\nprint(r)",
        ]
        return subprocess.run(
            command,
            cwd=tmp_path / "work",
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "softmax-tutorial")},
        ).stdout

    written = {"shift": "It cancels.", "ruled_out": "Nothing."}
    assert "is fit to hand in" in verdict(filled_in(fresh, **written))
    assert verdict(read(fresh / "release", NAME)).count("\n  ") == 7
    borrowing = with_line("import softmax_utils as s; s.softmax(scores)")
    said = verdict(filled_in(fresh, segment_softmax=borrowing, **written))
    assert (
        "1. Softmax without rows\n  Failed: The answer calls softmax" in said
        and "not be changed" in said
    )
    unfinished = filled_in(fresh, NAMES[2], experiments=None, analysis="So.", leakage="So.")
    assert "6. Where it fails\n  Its code is unfinished" in verdict(unfinished, NAMES[2])
    cut = filled_in(fresh, **written)
    del cut.cells[5]
    assert "cells are gone" in verdict(cut)
