"""A language of one wide letter, in which any English that was not marked stands out."""

import gettext
import re
from contextlib import contextmanager
from html.parser import HTMLParser
from unittest.mock import patch

from judge.language import translation

_PLACEHOLDER_OR_LETTER = r"(\{\{|\{[^{}]*\}|%\(\w+\)[.\d]*\w|</?(?:b|code|kbd|strong)>)|[A-Za-z]"


class _Pseudo(gettext.NullTranslations):
    def gettext(self, text):
        return re.sub(_PLACEHOLDER_OR_LETTER, lambda match: match[1] or "字", text)

    def ngettext(self, one, other, count):
        return self.gettext(other)

    def pgettext(self, context, text):
        return self.gettext(text)


@contextmanager
def pseudo_language():
    """It stands in for Chinese, which a browser can ask for and an assignment can name."""
    real = translation._catalogue

    def catalogue(language):
        if language != "zh":
            return real(language)
        pseudo = _Pseudo()
        pseudo.info = real(language).info
        return pseudo

    with patch.object(translation, "_catalogue", catalogue), translation.speaking("zh"):
        yield


def english_in(text):
    """Its words, apart from code, options, paths, verdict codes and Python's own errors."""
    text = re.sub(r"\w*Error: [ -~]*|`[^`\n]*`", " ", text)
    names = r"[\w-]*([_/=@\d(\[]|\.\w|--|://)[\w./:=@-]*"
    return set(re.findall(r"\b[A-Za-z][a-z]+\b", re.sub(names, " ", text, flags=re.ASCII)))


class Page(HTMLParser):
    """What a reader or a screen reader gets of HTML or SVG, apart from code."""

    _CODE = ("code", "kbd", "pre", "script", "style", "textarea")
    _READ_OUT = ("alt", "aria-label", "data-confirm", "placeholder", "title")

    def __init__(self, markup):
        super().__init__()
        self.texts, self.links, self._in_code = [], [], 0
        self.feed(markup)

    @property
    def english(self):
        return set().union(*map(english_in, self.texts))

    def handle_starttag(self, tag, attributes):
        self._in_code += tag in self._CODE
        self.texts += [value or "" for name, value in attributes if name in self._READ_OUT]
        self.links += [value for name, value in attributes if (tag, name) == ("a", "href")]

    def handle_endtag(self, tag):
        self._in_code -= tag in self._CODE

    def handle_data(self, text):
        if not self._in_code:
            self.texts.append(text)
