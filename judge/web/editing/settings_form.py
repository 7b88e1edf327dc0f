"""The keys of `assignment.toml` that a form sets. Kinds and bounds follow from the declarations."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import available_timezones

from judge.course.assignment import FILE_NAME
from judge.course.assignment.deadline import read_deadline, read_time
from judge.course.assignment.schema import ALL_OPTIONS, TopKeys, blamed_on
from judge.course.grades import number
from judge.language.translation import _, languages
from judge.messages import Message
from judge.support.declarations import Option
from judge.support.errors import InputError
from judge.support.kinds import Flag, Number, Whole
from judge.web.editing.folder import tests_in
from judge.web.editing.toml_text import KeyPath, value_at, with_value
from judge.web.editing.working_copy import WorkingCopy
from judge.web.language import offered_languages

_OPTIONS = {each.key: each for each in ALL_OPTIONS}
_TIMES = ("opens", "due")
WAS = "was "
"""Begins the name under which a form sends back what a field first showed."""


@dataclass
class Setting:
    path: KeyPath
    label: str
    hint: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    """What the file has, as the form shows it."""

    @property
    def name(self) -> str:
        """In the form. A test goes by its name, since another may have been put before it."""
        return f"{self.option.key} {self.label}" if self.path[0] == "test" else self.option.key

    @property
    def option(self) -> Option:
        return _OPTIONS[str(self.path[-1])]

    @property
    def attributes(self) -> dict[str, Any]:
        """Of its input element."""
        kind = self.option.kind
        if isinstance(kind, Number):
            step = 1 if isinstance(kind, Whole) else "any"
            return {"type": "number", "min": kind.least, "max": kind.most, "step": step}
        if isinstance(kind, Flag):
            return {"type": "checkbox"}
        return {"type": "datetime-local" if self.option.key in _TIMES else "text"}

    def value_of(self, text: str) -> Any:
        """For the file. None leaves the key out. Raises InputError."""
        option = self.option
        if isinstance(option.kind, Flag):
            return bool(text) or None
        if not text and option.key != "points":
            return None
        if option.key in _TIMES:
            return text.replace("T", " ")
        with blamed_on(self.label):
            if not isinstance(option.kind, Number):
                return option.read(text, option.kind.from_toml)
            value = option.read(text, option.kind.from_text)
        return int(value) if float(value).is_integer() else value


def settings_of(document: Mapping[str, Any]) -> dict[str, Setting]:
    settings = {each.name: each for each in (*_top_settings(), *_test_settings(document))}
    for each in settings.values():
        each.text = _shown(document, each)
    return settings


def save(copy: WorkingCopy, form: Mapping[str, Any]) -> None:
    """Only the fields that were changed are written, so an edit of another key stays."""
    settings = settings_of(copy.document())
    before = text = copy.settings_text()
    overtaken = []
    for name, typed, was in _changed(form):
        if not (setting := settings.get(name)):
            raise InputError(Message("editing.test_gone"))
        if setting.text not in (was, typed):
            now = setting.text or "–"
            overtaken.append(Message("editing.setting_overtaken", label=setting.label, value=now))
        elif setting.text != typed:
            text = with_value(text, setting.path, setting.value_of(typed))
    if overtaken:
        raise InputError(Message.joined(*overtaken, Message("editing.save_again")))
    if text != before:
        copy.write({FILE_NAME: copy.with_text(FILE_NAME, text)})
        read_deadline(_times_in(copy.document()))


def typed_into(form: Mapping[str, Any]) -> dict[str, str]:
    """The fields that were changed, to be shown again."""
    return {name: typed for name, typed, _was in _changed(form)}


def _changed(form: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name in (key.removeprefix(WAS) for key in form if key.startswith(WAS)):
        if (typed := str(form.get(name, "")).strip()) != (was := str(form[WAS + name]).strip()):
            yield name, typed, was


def language_names() -> dict[str, str]:
    """By the code that `assignment.toml` has. The site offers them in the same order."""
    return dict(zip(languages(), (name for _code, name in offered_languages()), strict=True))


def _top_settings() -> list[Setting]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    counts = {"best": _("The best attempt"), "last": _("The last attempt")}
    return [
        Setting(("title",), _("Title")),
        Setting(
            ("opens",),
            _("Opening time"),
            _("Students see nothing of the assignment until this time. This is optional."),
        ),
        Setting(
            ("due",),
            _("Due time"),
            _("With no due time, the assignment is open until you close it."),
        ),
        Setting(("timezone",), _("Time zone"), choices={"": "–"} | {z: z for z in zones}),
        Setting(
            ("late", "percent_per_day"),
            _("Percent lost for each late day"),
            _("Without this, late work earns nothing."),
        ),
        Setting(("late", "days"), _("Late days allowed"), _("This is optional.")),
        Setting(("attempts",), _("Attempts"), _("Leave it empty for no limit.")),
        Setting(("counts",), _("Which attempt counts"), choices=counts),
        Setting(("language",), _("Language of the handout"), choices=language_names()),
    ]


def _test_settings(document: Mapping[str, Any]) -> Iterator[Setting]:
    for place, table in enumerate(tests_in(document)):
        name = str(table.get("name", f"Test {place + 1}"))
        yield Setting(("test", place, "points"), name)
        yield Setting(("test", place, "hidden"), name)


def _shown(document: Mapping[str, Any], setting: Setting) -> str:
    value, option = value_at(document, setting.path), setting.option
    if isinstance(option.kind, Flag):
        return "on" if value else ""
    if value is None:
        return str(option.default) if setting.choices and option.default else ""
    if option.key in _TIMES:
        with suppress(InputError):
            moment = read_time(value, is_start=option.key == "opens")
            if moment.tzinfo:
                moment = read_deadline(_times_in(document)).local(moment)
            return f"{moment:%Y-%m-%dT%H:%M}"
        return ""
    return number(value) if isinstance(value, float) else str(value).strip()


def _times_in(document: Mapping[str, Any]) -> TopKeys:
    late = document.get("late")
    return TopKeys(
        opens=document.get("opens"),
        due=document.get("due"),
        timezone=str(document.get("timezone", "")),
        late=late if isinstance(late, dict) else None,
    )
