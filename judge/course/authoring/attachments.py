"""The files that go with a handout, and the handout's links to them."""

import posixpath
from collections.abc import Iterable
from html.parser import HTMLParser
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from judge.course.assignment import Assignment
from judge.course.assignment.copies import DATA_FOLDER, visible_data
from judge.course.authoring import student_part
from judge.course.authoring.markdown import heading_id, to_html
from judge.data.catalog import BUNDLED, Bundled
from judge.messages import Message
from judge.support.errors import InputError
from judge.support.files import files_in
from judge.support.text import suggestion


def attachments_of(assignment: Assignment) -> dict[str, Path | bytes]:
    """What students may have, by its path in `student/`, even if that folder is out of date."""
    folder = (assignment.folder / student_part.FOLDER).resolve()
    secrets = assignment.secrets
    try:
        data = visible_data(assignment)
    except InputError:  # A visible test's workbook also holds a hidden test's sheet.
        data = {}
        secrets += [path for test in assignment.tests for path in test.files.values()]
    stale = [folder / name for name in student_part.copied_before(folder)]
    withheld = {path.resolve() for path in (*stale, *student_part.copies_of(secrets, folder))}
    files = {at: path for at, path in files_in(folder).items() if path.resolve() not in withheld}
    starter = student_part.starter_path(assignment)
    bundled = {place: entry.path for place, entry in bundled_data(assignment).items()}
    is_secret = student_part.secret_in_starter(assignment)
    given = student_part.starter_for_site(assignment).encode() if is_secret else starter
    return {**bundled, **files, **data, starter.name: given}


def bundled_data(assignment: Assignment) -> dict[str, Bundled]:
    """Of visible tests. `student/` has no copy, since it is for those who install the judge."""
    names = [test.settings.get("dataset") for test in assignment.visible.tests]
    return {f"{DATA_FOLDER}/bundled/{name}.csv": BUNDLED[name] for name in names if name in BUNDLED}


def is_outside(link: str) -> bool:
    try:
        return any(urlsplit(link.strip())[:2])
    except ValueError:
        return False


def linked_file(link: str, names: Iterable[str]) -> str | None:
    """Windows and macOS open a file whatever the case of its name, so a link may differ in that."""
    path = posixpath.normpath(unquote(link.partition("#")[0].partition("?")[0]).replace("\\", "/"))
    alike = [name for name in names if _folded(name) == _folded(path)]
    return path if path in alike else min(alike, default=None)


def link_warnings(assignment: Assignment) -> list[Message]:
    """One for each link or picture of the handout that students would not get."""
    links = _Links()
    links.feed(to_html(student_part.handout_for_site(assignment)))
    names, warnings = attachments_of(assignment), []
    for tag, link in links.found:
        shown = unquote(link)
        if link.startswith("#"):
            if heading_id(shown) not in links.ids:
                warnings.append(Message("handout.no_heading", link=shown))
        elif link.lower().startswith(("http:", "https:", "//", "mailto:", "data:image/")):
            if tag == "img" and not link.startswith("data:"):
                warnings.append(Message("handout.outside_picture", link=shown))
        elif not linked_file(link, names):
            dead = Message("handout.dead_link", link=shown)
            warnings.append(Message.joined(dead, suggestion(shown, list(names))))
    return warnings


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: dict[tuple[str, str], None] = {}
        self.ids: set[str | None] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids.add(dict(attrs).get("id"))
        self.found |= {
            (tag, link): None for name, link in attrs if name in ("href", "src") and link
        }
