"""What templates can call. Every value that they print is escaped, and has no control character."""

import re
import secrets
import zlib
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.urls import reverse
from django.utils import timezone
from jinja2 import Environment, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from judge.course.grades import number
from judge.course.report.feedback import NOT_GRADED, headline
from judge.course.students import name_and_id
from judge.language.sentences import listed
from judge.language.translation import _, add_translation, ngettext
from judge.messages import Message
from judge.support.terminal import plain
from judge.verdicts.fault_text import VERDICT_NAMES
from judge.web.rosters import ROLE_NAMES
from judge.web.views.history import first_undecided, history_clock
from judge.web.views.queue_pages import alert_count
from judge.web.views.student import stamp_of


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    result = Environment(finalize=_without_control_characters, **options)
    add_translation(result)
    result.filters |= {
        "number": number,
        "listed": listed,
        "name_and_id": name_and_id,
        "relative": _relative,
        "prose": _prose,
    }
    result.globals |= {
        "url": lambda name, *arguments: reverse(name, args=arguments),
        "static": _static,
        "current": _current,
        "notices": get_messages,
        "alert_count": alert_count,
        "form_fields": _form_fields,
        "history_clock": history_clock,
        "first_undecided": first_undecided,
        "ROLE_NAMES": ROLE_NAMES,
        "now": timezone.now,
        "headline": headline,
        "stamp_of": stamp_of,
        "LANGUAGES": settings.LANGUAGES,
        "FINGERPRINT": settings.FINGERPRINT,
        "SITE_URL": settings.SITE_URL,
        "NOT_GRADED": NOT_GRADED,
        "VERDICT_NAMES": VERDICT_NAMES,
    }
    return result


@cache
def _static(name: str) -> str:
    """The address changes with the content, so no browser runs an old script after an upgrade."""
    checksum = zlib.crc32(Path(settings.STATIC_ROOT, name).read_bytes())
    return f"{settings.STATIC_URL}{name}?v={checksum:x}"


def _without_control_characters(value: Any) -> Any:
    return plain(str(value)) if type(value) in (str, Message) else value


@pass_context
def _current(context: Context, *pages: str) -> Markup:
    """The attribute that marks a link to this very page."""
    match = context["request"].resolver_match
    return Markup(' aria-current="page"' if match and match.url_name in pages else "")


@pass_context
def _form_fields(context: Context) -> Markup:
    """For a form that changes something. `once` tells its second sending from a new form."""
    once = Markup('<input type="hidden" name="once" value="%s">') % secrets.token_hex(20)
    return Markup(context["csrf_input"]) + once


def _prose(text: Message | str) -> Markup:
    """Messages put code between backticks."""
    parts = enumerate(re.split("`([^`]+)`", plain(str(text))))
    return Markup().join(Markup("<code>%s</code>") % part if n % 2 else part for n, part in parts)


def _relative(moment: datetime) -> str:
    """As "in 2 days" or "5 minutes ago"."""
    seconds = (moment - timezone.now()).total_seconds()
    if abs(seconds) < 60:
        return _("within a minute") if seconds > 0 else _("just now")
    form = _("in {time}") if seconds > 0 else _("{time} ago")
    return form.format(time=_duration(int(abs(seconds)) // 60))


def _duration(minutes: int) -> str:
    """Not Django's `timesince`, whose Chinese for "in 1 month" reads as "after January"."""
    if days := minutes // (24 * 60):
        return ngettext("{count:,} day", "{count:,} days", days).format(count=days)
    if hours := minutes // 60:
        return ngettext("{count} hour", "{count} hours", hours).format(count=hours)
    return ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)
