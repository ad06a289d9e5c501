"""Which scores go back to the LMS, and the instructor's adjustments. None of it needs nbgrader."""

import pytest

from softmax_utils.grading.gradebook import adjustments
from softmax_utils.grading.gradebook.rows import GradeRow
from softmax_utils.grading.gradebook.senders import LmsRecord, Sender
from softmax_utils.grading.lms import history
from softmax_utils.grading.lms.sheet import read_sheet
from softmax_utils.grading.lms.standing import standing
from softmax_utils.grading.lms.upload import choose_scores, note_a_new_sheet
from softmax_utils.grading.problem import Problem
from tests.helpers.made_up_class import NAME, Canvas, Moodle, as_csv


def chosen(cells, work, sent, is_new_sheet=True, overwrite=()):
    table = Canvas.sheet([(n, "A", f"B{n}") for n in range(1, len(cells) + 1)])
    for row, typed in zip(table[3:], cells, strict=False):
        row[Canvas.column] = typed
    sheet = read_sheet(as_csv(table), [NAME])
    rows = [
        GradeRow("", str(n), status=status, score=score, max_score=25)
        for n, (status, score) in enumerate(work, start=1)
    ]
    if is_new_sheet:
        note_a_new_sheet(sheet, sent)
    return choose_scores(sheet, {p.number: p for p in sheet.people}, rows, sent, overwrite)


def test_only_final_scores_are_uploaded_and_they_are_scaled():
    work = [("graded", 20), ("graded", 0), ("needs marking", 9), ("not graded", None)]
    upload = chosen([""] * 5 + ["EX"], [*work, ("not submitted", None), ("graded", 25)], {})
    assert upload.scores == {"1": "40", "2": "0"} and "excused" in upload.troubles[0]


# Each run: the sheet's cell, whether the sheet is new, our score out of 50, and what is uploaded.
TERMS = {
    "a regrade replaces our own score": [("", 1, 40, "40"), ("40.00", 1, 44, "44")],
    "an upload was skipped": [("", 1, 40, "40"), ("", 0, 42, "42"), ("42", 1, 44, "44")],
    "a penalty waived in the LMS": [("", 1, 48, "48"), ("", 0, 43, "43"), ("48", 1, 43, None)],
    "an old sheet in between": [
        ("", 1, 40, "40"),
        ("40", 1, 40, None),
        ("", 1, 40, None),
        ("40", 1, 44, "44"),
    ],
    "a penalty in the LMS": [("", 1, 40, "40"), ("36", 1, 40, None), ("", 1, 40, None)],
    "a score from before the first run": [("12", 1, 40, None), ("12", 0, 12, None)],
    "a score cleared in the LMS": [("", 1, 40, "40"), ("40", 1, 40, None), ("", 1, 40, None)],
    "the LMS put back to an old score": [("", 1, 40, "40"), ("", 0, 44, "44"), ("44", 1, 44, None)]
    + [("40", 1, 44, None)],
    "a regrade undone": [("40", 1, 40, None), ("40", 0, 44, "44")] + [("40", 0, 40, "40")] * 2,
}


@pytest.mark.parametrize("term", TERMS)
def test_a_score_that_was_changed_in_the_lms_is_left_alone(term):
    sent = {}
    for typed, is_new_sheet, score, expected in TERMS[term]:
        upload = chosen([typed], [("graded", score / 2)], sent, is_new_sheet)
        assert upload.scores.get("1") == expected
        assert bool(upload.disputed) == (not expected and float(typed or -1) != score)


def test_overwriting_is_remembered_until_the_lms_changes_again():
    sent, work = {}, [("graded", 20)]
    assert chosen(["36"], work, sent, overwrite=["1"]).scores == {"1": "40"}
    assert chosen(["36"], work, sent, is_new_sheet=False).scores == {"1": "40"}
    assert chosen(["30"], work, sent).disputed == ["1"]
    assert not chosen(["EX"], work, sent, overwrite=["1"]).scores


def test_a_change_in_the_lms_is_noticed_even_while_the_work_is_not_final():
    sent = {"1": ["", 40, 36]}
    chosen(["40"], [("needs marking", 18)], sent)
    assert chosen(["40"], [("graded", 18)], sent, is_new_sheet=False).disputed == ["1"]


def adjusted(folder, *lines, header="assignment,student,points off,percent off,final score,reason"):
    (folder / "adjustments.csv").write_text("\n".join([header, *lines]), "utf-8-sig")
    rows = [GradeRow(NAME, "7", email="ann@example.org", status="graded", score=40)]
    rows += [GradeRow(NAME, "8"), GradeRow("other", "7", status="graded", score=40)]
    adjustments.apply(adjustments.read(folder, {NAME: 50}), rows)
    return [(row.status, row.score) for row in rows]


def test_adjustments_change_only_the_scores_that_they_name(tmp_path):
    lines = f"{NAME},7.0,2.5,,,Name", f"{NAME},Ann@example.org,,10%,,Late", f"{NAME},8,,,31"
    assert adjusted(tmp_path, *lines) == [("graded", 33.5), ("graded", 31), ("graded", 40)]
    lines = f"{NAME};7;45,5", ";;", f"{NAME};8;1"
    assert adjusted(tmp_path, *lines, header="Assignment; Student ;Points Off")[:2] == [
        ("graded", 0),
        ("not submitted", None),
    ]


@pytest.mark.parametrize(
    "lines, cause",
    [
        (["1_log,7,1"], "must be one of"),
        ([f"{NAME},9,1"], 'names "9"'),
        ([f"{NAME},,1"], 'names ""'),
        ([f"{NAME},7,1,1"], "just one"),
        ([f"{NAME},7,-5"], "from 0 to 50"),
        ([f"{NAME},7,10%"], "from 0 to 50"),
        ([f"{NAME},7,,,80"], "from 0 to 50"),
        ([f"{NAME},7,,0.1"], "10% or 0.1%"),
        ([f"{NAME},7,,,30", f"{NAME},7,1"], "Keep one"),
    ],
)
def test_an_unclear_adjustment_is_refused(tmp_path, lines, cause):
    with pytest.raises(Problem, match=cause):
        adjusted(tmp_path, *lines)


def moodles(contents, dated="2027-01-04 10:00", number="1"):
    return {number: Sender("Moodle", number, "Ann Lee", "", contents=contents, dated=dated)}


def canvass(contents, file):
    return {"1": Sender("Canvas", "1", "leeann", f"leeann_1_{file}_", contents=contents)}


@pytest.mark.parametrize(
    "zips, is_older",
    [
        ([moodles("a"), moodles("b"), moodles("a", "2027-01-05 10:00")], True),
        ([moodles("a"), moodles("b", "2027-01-03 10:00")], True),
        ([moodles("a"), moodles("a", "2027-01-03 10:00"), moodles("b")], False),
        ([canvass("a", 100), canvass("b", 99)], True),
        ([canvass("a", 99), canvass("b", 100), canvass("a", 101)], False),
    ],
)
def test_a_zip_goes_back_in_time_only_when_asked(zips, is_older):
    record = LmsRecord()
    for download in zips[:-1]:
        history.merge(download, record, partial=False, allow_older=False)
    if is_older:
        with pytest.raises(Problem, match="--allow-older"):
            history.merge(zips[-1], record, partial=False, allow_older=False)
    history.merge(zips[-1], record, partial=False, allow_older=is_older)
    assert record.senders == zips[-1]


def test_whoever_a_zip_lacks_is_in_doubt_unless_it_is_partial():
    record = LmsRecord()
    for number, partial, absent in ("1", 0, []), ("2", 0, ["1"]), ("2", 1, []), ("1", 0, ["2"]):
        history.merge(moodles("a", number=number), record, partial, allow_older=False)
        assert [key for key, sender in record.senders.items() if sender.absent_from] == absent
    history.merge(moodles("a", number="3"), record, partial=True, allow_older=False)
    assert record.senders["2"].absent_from


@pytest.mark.parametrize(
    "status, after_the_sheet, notes, doubt",
    [
        (
            "Submitted for grading - 2 days 3 hours late - Graded",
            False,
            ["2 days 3 hours late"],
            "",
        ),
        ("Submitted for grading - Graded", False, [], ""),
        ("Draft (not submitted)", True, [], "draft"),
        ("No submission - Assignment is overdue by: 1 day", False, [], "withdrawn"),
        ("No submission", True, [], ""),
    ],
)
def test_moodles_status_is_heeded(status, after_the_sheet, notes, doubt):
    table = Moodle.sheet([(1, "Ann", "Lee")])
    table[1][3] = status
    sheet = read_sheet(as_csv(table), [])
    sender = Sender("Moodle", "1", "Ann Lee", "", student="a", after_the_sheet=after_the_sheet)
    noted, doubts = standing(LmsRecord({"1": sender}), sheet, {"a": sheet.people[0]}, ["a"])
    assert noted.get("a", []) == notes and (doubt in doubts["a"] if doubt else not doubts)


def test_canvass_groups_are_noticed():
    sheet = read_sheet(as_csv(Canvas.sheet([(1, "Zoë", "O'Neil")])), [NAME])
    for name, is_group in ("oneilzoë", False), ("team3", True):
        record = LmsRecord({"1": Sender("Canvas", "1", name, "", student="1")})
        assert ("group" in str(standing(record, sheet, {"1": sheet.people[0]}, ["1"]))) == is_group
