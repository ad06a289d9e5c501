"""Sheets and zips from Canvas and Moodle, as they are and as spreadsheets and people leave them."""

import csv
import io
from zipfile import ZipFile

import pytest

from softmax_utils.grading.gradebook.senders import Sender
from softmax_utils.grading.lms import archive as download
from softmax_utils.grading.lms.identity import identify
from softmax_utils.grading.lms.sheet import read_sheet
from softmax_utils.grading.problem import Problem
from softmax_utils.grading.tables import text_of
from tests.helpers.made_up_class import Canvas, Moodle, as_csv, zipped

PEOPLE = [(11, "Zoë", "Müller"), (12, "Ann", "O'Neil"), (13, "Ann", "O'Neil")]
ROSTER = [
    ["id", "last_name", "first_name"],
    *([f"00{n}", last, first] for n, first, last in PEOPLE),
]
SHEETS = {"Canvas": Canvas.sheet(PEOPLE), "Moodle": Moodle.sheet(PEOPLE), "roster": ROSTER}
TITLES = ["1_log_loss", "Assignment 1: softmax"]
SAVED = {
    "byte-order mark": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "Windows-1252, semicolons": lambda rows: as_csv(rows, ";").encode("cp1252"),
    "UTF-16, tabs": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "old Mac line ends": lambda rows: as_csv(rows).replace("\r\n", "\r").encode(),
    "empty rows": lambda rows: as_csv([["", ""], rows[0], [], *rows[1:], [""] * 3], ";").encode(),
    "a title": lambda rows: as_csv([["Class of spring", ""], *rows]).encode(),
    "a separator line": lambda rows: ("sep=;\n" + as_csv(rows, ";")).encode(),
    "an empty column": lambda rows: as_csv([[*row, ""] for row in rows]).encode(),
    "padded headers": lambda rows: as_csv([[f" {h} " for h in rows[0]], *rows[1:]]).encode(),
}


def read(rows, column=""):
    return read_sheet(as_csv(rows), TITLES, column)


def summary(sheet):
    upload = sheet.column and sheet.upload({"12": "41.5"})
    return sheet.system, sheet.out_of, [(p.number, p.name, p.email) for p in sheet.people], upload


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize("system", SHEETS)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, system, save):
    (tmp_path / "sheet.csv").write_bytes(SAVED[save](SHEETS[system]))
    sheet = read_sheet(text_of(tmp_path / "sheet.csv"), TITLES)
    assert summary(sheet) == summary(read(SHEETS[system]))
    assert (sheet.system, sheet.people[0].name) == (system, "Zoë Müller")
    assert sheet.people[0].number == ("0011" if system == "roster" else "11")


@pytest.mark.parametrize("lms", [Canvas, Moodle])
def test_only_the_score_goes_back_and_under_the_systems_own_headers(lms):
    rows = lms.sheet(PEOPLE)
    shouted = [[title.upper() for title in rows[0][:2]] + rows[0][2:], *rows[1:]]
    filled = list(csv.reader(io.StringIO(read(shouted).upload({"12": "41.5"}).decode())))
    (row := next(row for row in rows if "12" in row or "Participant 12" in row))[lms.column] = (
        "41.5"
    )
    assert filled == [lms.uploaded(rows[0]), lms.uploaded(row)]


def test_canvas_may_divide_the_names():
    rows = [["LastName", "FirstName", "ID", "Section", "Quiz (4)", "1_log_loss (5)"]]
    rows += [["    Points Possible", "", "", "", "9", "50"], ["Lee, Jr", "Ann", "12", "A", "7", ""]]
    upload = b'LastName,FirstName,ID,Section,1_log_loss (5)\r\n"Lee, Jr",Ann,12,A,41.5\r\n'
    assert summary(read(rows)) == ("Canvas", 50, [("12", "Ann Lee, Jr", "")], upload)


def canvas(*titles):
    return [["Student", "ID", "Section", *titles], ["A, B", "1", "", *[""] * len(titles)]]


@pytest.mark.parametrize(
    "titles, column",
    [
        (["Assignment 1 (5)", "Assignment 1: Softmax (6)"], ""),
        (["Quiz (5)", "1_log_loss (6)", "Current Score"], ""),
        (["HW 11 (5)", "HW 1.1 (6)"], "HW 1.1"),
        (["HW (5)", "HW (6)"], "HW (6)"),
        (["Log loss quiz (5)", "Week 1 (6)"], "week 1"),
    ],
)
def test_the_assignments_column_is_found(titles, column):
    assert read(canvas(*titles), column).column == 4


def test_a_worksheet_in_another_language_needs_only_its_column_named():
    header = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"]
    rows = [header, ["Teilnehmer/in7", "Zoë Müller", "z@example.org", "", "", "100,00"]]
    sheet = read(rows, "Bewertung")
    assert summary(sheet)[:3] == ("Moodle", 100, [("7", "Zoë Müller", "z@example.org")])
    with pytest.raises(Problem, match="--column"):
        read(rows)


@pytest.mark.parametrize(
    "rows, message",
    [
        (canvas("Quiz on 1_log_loss (5)", "Homework 1 (6)"), "Which column"),
        (canvas("Assignment 1 (5)", "Assignment 4: Softmax (6)"), r"--column: Assignment 1 \(5"),
        (canvas("1_log_loss (5)", "1_log_loss (6)"), "Which column"),
        (canvas("Homework (5)"), "Which column"),
        ([["Identifier", "Grade", "Scale"], ["Participant 1", "", "Fail\nPass"]], "on a scale"),
        ([["Identifier", "Group", "Grade"], ["Participant 1", "A", ""]], "group assignment"),
        ([*canvas("1_log_loss (5)"), ["C, D", "1", "", ""]], "id 1 twice: B A and D C"),
        ([*canvas("1_log_loss (5)"), ["C, D", "1.23E+11", "", ""]], "rounded"),
        ([*canvas("1_log_loss (5)"), ["C, D", "", "", ""]], "no ID for C, D"),
        ([["id", "name"], ["1", "Lee", "Ann"]], "more cells"),
        ([["id", "Student ID"], ["1", "2"]], "more than one column of ids"),
        ([["Identifier", "Grade", "grade"], ["Participant 1", "", ""]], "two columns"),
        ([["Identifier", "Grade", "Maximum grade"], ["P 1", "", "#N/A"]], "not one number"),
        ([["name"], ["Ann"]], "no header"),
        ([["id"]], "no students"),
    ],
)
def test_what_is_ambiguous_is_named(rows, message):
    with pytest.raises(Problem, match=message):
        read(rows)


def unpacked(tmp_path, names, known=None):
    with ZipFile(zipped(tmp_path / "in.zip", dict.fromkeys(names, b"12345"))) as archive:
        return download.read_download(archive, known or {})


@pytest.mark.parametrize(
    "name, key, file, late, prefix",
    [
        (
            "müllerzoë_11_901_1_log_loss-1.ipynb",
            "Canvas 11",
            "1_log_loss-1.ipynb",
            False,
            "müllerzoë_11_901_",
        ),
        (
            "de_la_cruz_LATE_11_901_2_3_a.ipynb",
            "Canvas 11",
            "2_3_a.ipynb",
            True,
            "de_la_cruz_LATE_11_901_",
        ),
        ("submissions/li_11_901_a.ipynb", "Canvas 11", "a.ipynb", False, "li_11_901_"),
        ("li_2_12_901_1_a.ipynb", "Canvas 12", "1_a.ipynb", False, "li2_12_901_"),
        ("li_LATE_11_text.html", "Canvas 11", "text.html", True, "li_LATE_11_"),
        ("anon_k3Zp9_901_a.ipynb", "Canvas anon-k3Zp9", "a.ipynb", False, "anon_k3Zp9_901_"),
        (
            "Zoë M_7_assignsubmission_file/x/a?.ipynb",
            "Moodle 7",
            "a-.ipynb",
            False,
            "Zoë M_7_assignsubmission_file/",
        ),
        (
            "Zoë M_7_assignsubmission_file_/a.ipynb",
            "Moodle 7",
            "a.ipynb",
            False,
            "Zoë M_7_assignsubmission_file_/",
        ),
        (
            "Participant_7_assignsubmission_file_1_2_a",
            "Moodle 7",
            "1_2_a",
            False,
            "Participant_7_assignsubmission_file_",
        ),
    ],
)
def test_each_layout_gives_the_student_and_the_way_back(tmp_path, name, key, file, late, prefix):
    found = unpacked(tmp_path, [name, f"__MACOSX/{name}", "notes.txt"], {"12": "Li 2", "2": "Wu"})
    assert (list(found.files[key]), found.unmatched) == ([file], ["notes.txt"])
    assert (found.senders[key].late, found.senders[key].prefix) == (late, prefix)


def test_two_files_of_one_name_are_both_kept_and_none_climbs_out(tmp_path):
    names = ["li_1_5_a.ipynb", "li_1_6_a.ipynb", "../li_1_7_b.ipynb", "li_1_8_..\\..\\c.ipynb"]
    found = unpacked(tmp_path, names)
    assert list(found.files["Canvas 1"]) == ["a.ipynb", "2-a.ipynb"]
    assert len(found.unmatched) == 2


def test_a_zip_that_is_too_large_or_not_from_an_lms_is_refused(tmp_path, monkeypatch):
    with pytest.raises(Problem, match="such as a.ipynb"):
        unpacked(tmp_path, ["a.ipynb"])
    monkeypatch.setattr(download, "GIGABYTES", 4e-9)
    with pytest.raises(Problem, match="unpacks to more than"):
        unpacked(tmp_path, ["li_1_5_a.ipynb"])


def test_work_under_a_canvas_number_moves_to_the_roster_id_with_its_address():
    rows = [
        ["Student", "ID", "SIS Login ID", "1_log_loss (5)"],
        ["Lee, Ann", "11", "ann@example.org", ""],
    ]
    sender = Sender("Canvas", "11", "leeann", "", student="11")
    known = {"11": "11", "s7": "s7", "ann@example.org": "s7"}
    found = identify("1_log_loss", read(rows), [sender], known, with_work=["11"])
    assert (found.renamed, list(found.people), sender.student) == ({"11": "s7"}, ["s7"], "s7")


@pytest.mark.parametrize("group, member", [("Group A", "Ann Lee"), ("Team Lee", "Ann Lee")])
def test_a_groups_number_is_never_taken_for_a_participants(group, member):
    sheet = read(Moodle.sheet([(3, *member.split())]))
    with pytest.raises(Problem, match="a group"):
        identify("1_log_loss", sheet, [Sender("Moodle", "3", group, "")], {}, [])


@pytest.mark.parametrize("name", ["王 伟", "A B", "Łukasz O'Neil"])
def test_a_name_matches_itself_on_every_run(name):
    sheet, sender = read(Moodle.sheet([(3, *name.split())])), Sender("Moodle", "3", name, "")
    for _ in range(2):
        assert list(identify("1_log_loss", sheet, [sender], {}, []).people) == [sender.student]
