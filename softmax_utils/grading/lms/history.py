"""Set a zip beside the earlier ones: whose work is newer, older or gone?"""

import re
import zlib
from pathlib import Path

from .. import cells
from ..gradebook.senders import LmsRecord, Sender
from ..problem import Problem
from .identity import require_same
from .sheet import MOODLE


def merge(download: dict[str, Sender], record: LmsRecord, partial: bool, allow_older: bool) -> None:
    """Put a zip's senders in the record, unless that would go back in time."""
    older, this_zip = [], cells.digest([(key, own.contents) for key, own in download.items()])
    for key, held in record.senders.items():
        if not (sender := download.get(key)):
            if not partial:
                held.absent_from = held.absent_from or this_zip
            elif held.absent_from == this_zip:
                held.absent_from = ""
            continue
        if sender.system == MOODLE:
            require_same(sender, held.name, "the earlier download")
        sender.student, sender.replaced = held.student, list(held.replaced)
        sender.after_the_sheet = held.after_the_sheet
        if sender.contents == held.contents:
            sender.dated = min(sender.dated, held.dated or sender.dated)
        else:
            older += [held.student] * _is_older(sender, held)
            sender.replaced.append(held.contents)
    if older and not allow_older:
        raise Problem(
            f"For {', '.join(older)}, the zip has work that is older than the course folder's, or "
            "was replaced before. If it is the work that should count, pass --allow-older."
        )
    record.senders |= download


def recover(record: LmsRecord, replaced: Path, assignment: str) -> None:
    """Version 0.2.0 noted no earlier fingerprints, but it kept the files."""
    for sender in (sender for sender in record.senders.values() if not sender.dated):
        for folder in (replaced / sender.student).glob(f"{assignment}-*"):
            files = [(p.name, p.read_bytes()) for p in sorted(folder.iterdir()) if p.is_file()]
            sender.replaced.append(cells.digest([(n, zlib.crc32(b), len(b)) for n, b in files]))


def _is_older(sender: Sender, held: Sender) -> bool:
    """Do a student's different files come from before those that the course folder holds?"""
    numbers = [re.search(r"_\d+_(\d+)_$", own.prefix) for own in (sender, held)]
    if numbers[0] and numbers[1] and numbers[0][1] != numbers[1][1]:
        return int(numbers[0][1]) < int(numbers[1][1])  # Canvas numbers files as they come in
    return sender.contents in held.replaced or sender.dated < held.dated
