"""Tell whose each file is in a zip of submissions from Canvas or Moodle."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from zipfile import ZipFile, ZipInfo

from ..cells import digest
from ..gradebook.senders import Sender
from ..problem import Problem
from ..tables import simplified
from .sheet import CANVAS, MOODLE

GIGABYTES, FILES = 2, 20_000  # when unpacked
IN_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext)(?:_|$)")
# After the name come the user's id and the file's, or "text" or "link" for a typed submission.
IN_CANVAS = re.compile(
    r"(?=(?P<late>_late)?_(?P<number>\d+)_(?P<file>\d+_|(?=(text|link)\.html$)))", re.I
)
ANONYMOUS = re.compile(r"(?P<late>late_)?anon_(?P<number>[^\W_]+)_(?P<file>\d+_)?", re.I)


@dataclass
class Download:
    senders: dict[str, Sender] = field(default_factory=dict)  # by key
    files: dict[str, dict[str, ZipInfo]] = field(default_factory=dict)  # by key, then safe name
    unmatched: list[str] = field(default_factory=list)


def read_download(archive: ZipFile, canvas_names: Mapping[str, str]) -> Download:
    """`canvas_names`, by user id, settle which number is the id where a name holds digits."""
    entries = archive.infolist()
    if len(entries) > FILES or sum(entry.file_size for entry in entries) > GIGABYTES * 1e9:
        raise Problem(f"The zip unpacks to more than {GIGABYTES} GB or {FILES:,} files.")
    download = Download()
    for entry in sorted(entries, key=lambda entry: entry.filename):
        parts = re.split(r"[/\\]", entry.filename)
        if (
            entry.is_dir()
            or parts[-1].startswith(".")
            or {"__MACOSX", ".ipynb_checkpoints"} & {*parts}
        ):
            continue
        found = (
            None if ".." in parts else _from_moodle(parts) or _from_canvas(parts[-1], canvas_names)
        )
        if not found:
            download.unmatched.append(entry.filename)
            continue
        sender, name = found[0], safe(found[1])
        first = download.senders.setdefault(sender.key, sender)
        if simplified(first.name) != simplified(sender.name):
            raise Problem(
                f"The zip gives {first.name} and {sender.name} the same number, {sender.number}. "
                "Pass the LMS's sheet with --sheet."
            )
        first.late |= sender.late
        first.dated = max(first.dated, "{}-{:02}-{:02} {:02}:{:02}".format(*entry.date_time))
        files = download.files.setdefault(sender.key, {})
        while name.casefold() in map(str.casefold, files):
            name = f"{len(files) + 1}-{name}"
        files[name] = entry
        if name.lower().endswith(".ipynb"):  # Canvas takes feedback only on a real attachment
            first.prefix = sender.prefix
    if not download.senders:
        example = f", such as {download.unmatched[0]}" if download.unmatched else ""
        raise Problem(f"No file in the zip is named as Canvas or Moodle would name it{example}.")
    for key, files in download.files.items():
        download.senders[key].contents = digest([(n, f.CRC, f.file_size) for n, f in files.items()])
    return download


def safe(name: str) -> str:
    """A name that any system takes as one plain file or folder, and that no glob misreads."""
    return re.sub(r'^[._]|[\x00-\x1f\x7f\\/:*?"<>|\[\]]|[. ]$', "-", name[-80:]) or "-"


def _from_moodle(parts: list[str]) -> tuple[Sender, str] | None:
    for place, part in enumerate(parts):
        if match := IN_MOODLE.match(part):
            is_folder = place + 1 < len(parts)
            prefix = match[0].replace("onlinetext", "file") + ("/" if is_folder else "")
            name = parts[-1] if is_folder else part[match.end() :]
            return Sender(MOODLE, match["number"], match["name"], prefix), name
    return None


def _from_canvas(file: str, names: Mapping[str, str]) -> tuple[Sender, str] | None:
    if (match := ANONYMOUS.match(file)) and not match["number"].isdigit():
        sender = Sender(CANVAS, f"anon-{match['number']}", "", match[0], bool(match["late"]))
        return sender, file[match.end() :]
    readings = [
        m for m in IN_CANVAS.finditer(file) if not file[: m.start()].lower().endswith("_late")
    ]
    named = (
        m
        for m in readings
        if simplified(names.get(m["number"], "?")) == simplified(file[: m.start()]) != ""
    )
    if not (match := next(named, readings[0] if readings else None)):
        return None
    name = file[: match.start()]
    # Canvas reads the first two numbers between underscores, so the name must hold none.
    prefix = re.sub(r"_(?=\d)", "", name) + file[match.start() : match.end("file")]
    sender = Sender(CANVAS, match["number"], name, prefix, bool(match["late"]))
    return sender, file[match.end("file") :]
