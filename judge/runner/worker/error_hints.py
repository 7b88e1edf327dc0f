"""A hint for an exception. The evidence is Python's words, and the values in the line that failed.

Imports are late, since every worker loads this file and few need it.
"""

from __future__ import annotations

import builtins
import sys
from types import FunctionType, ModuleType

from judge.messages import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from re import Match
    from types import FrameType
    from typing import Any

_LONGEST_LINE, _MOST_LINES = 300, 2000
_NAME = r"(?<![\w.])([^\W\d]\w*(?:\.\w+)?)"
_FUNCTION = r"'(builtin_function_or_method|function|method|type)'"
_PACKAGES = {"np": "numpy", "pd": "pandas", "numpy": "numpy", "pandas": "pandas", "scipy": "scipy"}
_USUAL_MODULES = ("math", "collections", "functools", "itertools", "statistics", "fractions")
_FROM_OTHER_LANGUAGES = {
    **dict.fromkeys(("length", "size", "len"), "len(x)"),
    **dict.fromkeys(("push", "push_back", "add"), "x.append(item)"),
    **dict.fromkeys(("empty", "isEmpty", "is_empty"), "len(x) == 0"),
    **dict.fromkeys(("null", "NULL", "nullptr"), "None"),
    **{"ln": "math.log(x)", "flatten": "sum(x, [])", "double": "float(x)", "unique": "set(x)"},
    **{"count": "x.count(item)", "sum": "sum(x)", "abs": "abs(x)"},
}


class FailedLine:
    """The innermost line of the student's own. Comments and strings are no part of its code."""

    def __init__(self, frame: FrameType, number: int, lines: Sequence[str]) -> None:
        self.code = _code_of("".join(lines[number - 1 : number]))
        self.file = "\n".join(map(_code_of, lines[:_MOST_LINES]))
        self.globals = frame.f_globals
        self.own_names = {**frame.f_globals, **frame.f_locals}
        self.names = vars(builtins) | self.own_names

    def values(self, before: str = "", after: str = "", code: str = "") -> dict[str, Any]:
        """The names that stand between these two patterns, and what each holds."""
        import re

        values = {}
        for name in re.findall(f"{before}{_NAME}(?={after})", code or self.code):
            first, _, attribute = name.partition(".")
            if first in self.names:
                value = self.names[first]
                values[name] = getattr(value, attribute, ...) if attribute else value
        return values

    def holding(self, kind: Any, before: str = "", after: str = "") -> str | None:
        """The first of those names whose value is of this kind."""
        values = self.values(before, after).items()
        return next((name for name, value in values if isinstance(value, kind)), None)

    def has(self, pattern: str) -> bool:
        return bool(_search(pattern, self.code))

    def assigned_names(self) -> list[str]:
        """In the whole file, since a comprehension's frame holds few of its function's names."""
        import re

        return re.findall(r"(?m)^ *(\w+) *=[^=]", self.file)

    def is_set_somewhere(self, name: str) -> bool:
        ways = rf"^ *{name} *=[^=]|\b(for|def) +{name}\b|^ *def .*[(,] *{name}\b"
        return bool(_search(f"(?m){ways}", self.file))


def hint_for(error: BaseException, text: str, line: FailedLine) -> Message | None:
    """`text` is Python's own line, such as "KeyError: 1"."""
    for pattern, explain in _EXPLAINERS:
        if (found := _search(pattern, text)) and (hint := explain(error, found, line)):
            return hint
    return None


def _undefined_name(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    name = found[1]
    is_called, used = line.has(rf"\b{name} *\("), _search(rf"\b{name}\.(\w+)", line.code)
    if line.code.strip() == name and not name.isascii():
        return Message("worker.comment_hint")
    if line.is_set_somewhere(name):
        return Message("worker.set_elsewhere_hint", name=name)
    # `numbers.count(1)` is not about the module of that name.
    if used and not any(hasattr(kind, used[1]) for kind in (list, dict, set)):
        module = _PACKAGES.get(name) or _closest(name, _USUAL_MODULES, 0.85)
        if module or name in sys.stdlib_module_names:
            if module and name not in (module, *_PACKAGES):
                return Message("worker.spelling_hint", name=name, nearest=module)
            statement = f"{module} as {name}" if module and module != name else name
            return Message("worker.import_hint", name=name, statement=f"import {statement}")
    if name in _FROM_OTHER_LANGUAGES and (is_called or name.lower().startswith("null")):
        return Message("worker.instead_hint", name=name, instead=_FROM_OTHER_LANGUAGES[name])
    if (is_called or name in ("inf", "pi")) and (hint := _import_from_its_module(name)):
        return hint
    # One of Python's own names is the nearest only by chance, unless it is called.
    known = [*line.names, *dir(__import__("math"))] if is_called else ["True", "False", "None"]
    if nearest := _closest(name, [*known, *line.own_names, *line.assigned_names()]):
        return Message("worker.spelling_hint", name=name, nearest=nearest)
    return Message("worker.undefined_hint", name=name)


def _import_from_its_module(name: str) -> Message | None:
    for module in _USUAL_MODULES:
        if hasattr(__import__(module), name):
            statement = f"from {module} import {name}"
            return Message("worker.import_hint", name=name, statement=statement)
    return None


def _unset_variable(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    name = found[1]
    is_function = callable(line.names.get(name)) or _search(rf"(?m)^def +{name}\b", line.file)
    if is_function and line.has(rf"(?<![\w.]){name} *\("):
        return Message("worker.hidden_function_hint", name=name)
    if name in line.own_names and not callable(line.own_names[name]):
        return Message("worker.global_hint", name=name)
    return Message("worker.no_value_yet_hint", name=name)


def _missing_attribute(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    owner, name = error.obj, error.name
    if not name or not line.has(rf"\. *{name}\b"):
        return None
    if isinstance(owner, int | float) and hasattr(list, name):
        return Message("worker.number_as_list_hint")
    # A list's `.size` or `.sum()` may be meant for an array, which the check finds out.
    may_be_numpy = name == "sum" or (name == "size" and not line.has(r"\.size *\("))
    is_plain = isinstance(owner, list | tuple) or getattr(owner, "__name__", "") == "math"
    if is_plain and name in _FROM_OTHER_LANGUAGES and not may_be_numpy:
        return Message("worker.instead_hint", name=name, instead=_FROM_OTHER_LANGUAGES[name])
    kinds = (list, dict, set, tuple)
    if isinstance(owner, kinds) and (home := next((k for k in kinds if hasattr(k, name)), None)):
        actual = type(owner).__name__
        return Message("worker.other_type_hint", name=name, home=home.__name__, type=actual)
    return _misspelt(name, dir(owner))


def _missing_import(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    if "cannot import" not in found[0]:
        modules = {*_USUAL_MODULES, *_PACKAGES.values()}
        if found[1] in modules:
            return None
        return _import_from_its_module(found[1]) or _misspelt(found[1], modules)
    if error.name == "math" and (instead := _FROM_OTHER_LANGUAGES.get(found[1])):
        return Message("worker.instead_hint", name=found[1], instead=instead)
    return _misspelt(found[1], dir(sys.modules.get(error.name)))


def _none_as_a_value(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    """It looks at the lines that set a name which holds None, at this line, and then at others."""
    lines = line.file.split("\n")
    holders = [name for name, value in line.values().items() if value is None and name != "None"]
    near = [each for name in holders for each in lines if _search(rf"^ *{name} *=", each)]
    near.append(line.code)
    writes_none = _search(r"(?<!return )\bNone\b", line.file)
    far = [] if writes_none else [each for each in lines if _search(r"^ +(?! |def )", each)]
    for code in near + far:
        changed = _search(r"= *([\w\[\]]+)\.(append|extend|sort|reverse|add|update)\(", code)
        if changed and changed[1] not in _PACKAGES:
            return Message("worker.in_place_hint", name=changed[2])
        for name, value in line.values(r"\S *", r" *\(", code).items():
            is_own = isinstance(value, FunctionType) and value.__globals__ is line.globals
            if is_own and _can_return_none(value):
                return Message("worker.helper_returns_none_hint", name=name)
        if code in near and _search(r"\.get\([^,()]*\)", code):
            return Message("worker.get_hint")
    return None


def _can_return_none(function: FunctionType) -> bool:
    from dis import get_instructions
    from inspect import isgeneratorfunction
    from itertools import pairwise

    loads = ("LOAD_CONST", "LOAD_COMMON_CONSTANT")  # The second is Python 3.15's.
    return not isgeneratorfunction(function) and any(
        (step.opname == "RETURN_CONST" and step.argval is None)
        or (step.opname == "RETURN_VALUE" and last.opname in loads and last.argval is None)
        for last, step in pairwise(get_instructions(function))
    )


def _not_callable(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    for name, value in line.values(after=r" *\(").items():
        if type(value).__name__ != found[1].rpartition(".")[2]:
            continue
        if value is NotImplemented:  # Some starters say `raise NotImplemented()`.
            return None
        if isinstance(value, ModuleType):
            return Message("worker.module_called_hint", name=name)
        if hasattr(builtins, name) or _search(rf"\b(def|import) +{name}\b", line.file):
            return Message("worker.hidden_function_hint", name=name)
        if hasattr(value, "__getitem__") and not isinstance(value, float):
            return Message("worker.square_brackets_hint", name=name)
        if isinstance(value, int | float) and line.has(rf"\b{name} *\( *[^)\s]"):
            return Message("worker.times_hint")
    is_product = found[1] in ("int", "float") and line.has(r"(\b[\d.]+|\)) *\( *[^)\s]")
    return Message("worker.times_hint") if is_product else None


def _function_as_a_value(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    for name, value in line.values(after=r"\b(?! *[(.])").items():
        is_passed = line.has(rf"(map\(|key *= *){name}\b")
        if callable(value) and type(value).__name__ == found[1] and not is_passed:
            if line.has(rf"\b{name} *\["):
                return Message("worker.round_brackets_hint", name=name)
            if line.has(rf"^\s*{name} *[-+*/]?="):
                return Message("worker.no_value_yet_hint", name=name)
            return Message("worker.not_called_hint", name=name)
    return None


def _groups_as_labels(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    takers = r"\b(?:set|Counter|sum|fromkeys|update|array|asarray|unique)\( *"
    for name, value in line.values(takers, r" *[,)]").items():
        if isinstance(value, list | tuple) and any(isinstance(item, list) for item in value):
            return Message("worker.groups_as_labels_hint", name=name, value=_start_of(value))
    return None


def _list_as_a_key(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    name = line.holding(list, r"(?:\[|\.get\(|\.add\(|\.setdefault\() *", r" *[\]),]")
    if name := name or line.holding(list, after=r" +(?:not +)?in\b"):
        if "indices" in found[0]:
            return Message("worker.item_as_index_hint", name=name)
        return Message("worker.list_as_label_hint", name=name)
    return None


def _number_as_a_list(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    if "non-iterable" in found[0]:
        name = line.holding(dict, r"\bin +", r" *(?:[:)\]]|if\b)")
        return Message("worker.items_hint", name=name) if name else None
    if line.has(r"\bfor .* in +len\("):
        return Message("worker.range_hint")
    if name := line.holding(list, after=r" *(?:\+|\.extend\()"):
        return Message("worker.append_hint", name=name)
    return Message("worker.number_as_list_hint")


def _other_value_as_a_number(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    values = line.values(r"(?<!len\()(?<!sum\()(?<! in )", r"\b(?! *[(\[.]| *=[^=])").items()
    wrong = [each for each in values if type(each[1]).__name__ == found[1] and each[0] != "None"]
    if len(wrong) != 1:
        return None
    return Message("worker.not_a_number_hint", name=wrong[0][0], value=_start_of(wrong[0][1]))


def _missing_key(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    key, read = error.args[0], line.values(after=r"\[(?![^\]]*\] *=[^=])")
    lacking = [name for name, value in read.items() if type(value) is dict and key not in value]
    if len(lacking) != 1:
        return None
    keys = _start_of(list(read[lacking[0]]))
    return Message("worker.missing_key_hint", name=lacking[0], key=_start_of(key), keys=keys)


def _past_the_end(error: Any, found: Match[str], line: FailedLine) -> Message | None:
    """An empty list is left to the check, which knows whether it is an empty group."""
    lists = [each for each in line.values(after=r"\[").items() if isinstance(each[1], list)]
    if len(lists) != 1 or not lists[0][1] or line.has(r"[\])]\["):
        return None
    return Message("worker.past_the_end_hint", name=lists[0][0], last=len(lists[0][1]) - 1)


def _says(id: str, if_line_has: str = "") -> Any:
    return lambda error, found, line: Message(id) if line.has(if_line_has) else None


# Python's words, and what looks into them. The first that finds something gives the hint.
_EXPLAINERS = [
    (r"^NameError: name '(\w+)' is not", _undefined_name),
    (r"^(?:UnboundLocal|Name)Error: .* variable '(\w+)'", _unset_variable),
    (r"^(Type|Attribute)Error: .*NoneType", _none_as_a_value),
    (r"^TypeError: '([\w.]+)' object is not callable", _not_callable),
    (rf"^(?:Type|Attribute)Error: .*{_FUNCTION}", _function_as_a_value),
    (r"^AttributeError", _missing_attribute),
    (
        r"^(?:NotAllowed: |\w+: (?:No module named|cannot import name) ')(\w+)(?:'|$)",
        _missing_import,
    ),
    (r"^TypeError: .*(for \^|bitwise_xor)", _says("worker.power_hint")),
    (r"^TypeError: .*for [&|]: .*'float'", _says("worker.and_or_hint")),
    (r"unhashable type: 'list'|for \+: 'int' and 'list'|inhomogeneous", _groups_as_labels),
    (r"unhashable type: 'list'|list indices .* not list", _list_as_a_key),
    (
        r"non-iterable int|'(int|float)' (object )?(is not (iter|subs)|has no len)",
        _number_as_a_list,
    ),
    (r'concatenate list \(not "(int|float)', _number_as_a_list),
    (r"'list' object cannot be interpreted as an int", _says("worker.range_hint", r"range\(")),
    (r"'float' object cannot be interp|indices .* not float", _says("worker.whole_number_hint")),
    (
        r"'(set|dict_\w+|map|filter|zip|generator)' (object is not subs|has no len)",
        _says("worker.make_a_list_hint"),
    ),
    (
        r"^TypeError: .*('list' and '(int|float)'|'(int|float)' and 'list'|number, not list"
        r"|sequence by non-int of type 'float'|unary -: 'list')",
        _says("worker.list_as_number_hint"),
    ),
    (
        r"^TypeError: .*(\(\) (missing \d+ required|takes .* given)|expected .*argument)",
        _says("worker.arguments_hint", r"\("),
    ),
    (
        r"(?:operand|supported between).*'(tuple|str|dict|set|Counter|NoneType)'",
        _other_value_as_a_number,
    ),
    (r"can only concatenate str", _says("worker.text_and_number_hint")),
    (r"'bool' has no len", _says("worker.comparison_in_len_hint", r"len\([^()]*[=<>]")),
    (r"^KeyError: ", _missing_key),
    (r"^IndexError: list (assignment )?index", _past_the_end),
    (r"^RecursionError", _says("worker.recursion_hint")),
    (r"changed size during iteration", _says("worker.changed_in_loop_hint")),
]


def _misspelt(name: str, names: Iterable[str]) -> Message | None:
    nearest = _closest(name, names)
    return Message("worker.spelling_hint", name=name, nearest=nearest) if nearest else None


def _closest(name: str, names: Iterable[str], cutoff: float = 0.74) -> str | None:
    from difflib import get_close_matches

    by_lower = {each.lower(): each for each in names if each[:1] not in "_." and each != name}
    swapped = (each for each in by_lower if sorted(each) == sorted(name.lower()))
    close = [*get_close_matches(name.lower(), by_lower, 1, cutoff), *swapped]
    return by_lower[close[0]] if close else None


def _start_of(value: object) -> str:
    import reprlib

    return reprlib.repr(value)


def _code_of(line: str) -> str:
    import re

    return re.sub(r""""[^"]*"|'[^']*'|#.*""", "", line[:_LONGEST_LINE]).rstrip().expandtabs(4)


def _search(pattern: str, text: str) -> Match[str] | None:
    import re

    return re.search(pattern, text)
