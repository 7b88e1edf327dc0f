"""A test's `call`: how a teacher's own sheet calls the student's code. It is the teacher's text."""

import ast
import builtins
import symtable
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import dedent

from judge.messages import Message
from judge.submission.source import Function
from judge.support.errors import InputError

SPLIT_VIEWS = ("groups", "left", "right", "feature")
VIEWS = (*SPLIT_VIEWS, "labels", "y", "X", "indices", "table")
"""`runner/worker/split_views.py` builds them."""
IMPORT_NUMPY = "import numpy as np"
MAX_CALL_CHARACTERS = 4000

Label = bool | int | float | str

_LINE_CHARACTERS = 72


@dataclass(frozen=True, kw_only=True, eq=False)
class Call(Function):
    """A `Function` alone is short for `NAME(groups)` or `NAME(labels)`, with the usual labels."""

    text: str
    """Python. Its last statement is an expression."""
    own_names: tuple[str, ...]
    """Those that the student defines. The first is the function that is tested."""
    inputs: tuple[str, ...]
    """The names that the judge gives values to."""
    label_values: tuple[Label, ...] = ()

    def __eq__(self, other: object) -> bool:
        """By how they are written: to Python, the labels 1, 1.0 and True are equal."""
        return isinstance(other, Call) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def others(self) -> tuple[str, ...]:
        return self.own_names[1:]

    @property
    def uncalled_names(self) -> set[str]:
        """Those of the student's that the call only reads, as it does a misspelt input."""
        return set(self.own_names) - _called(ast.parse(self.text))

    @property
    def parameters(self) -> str:
        return parameters_for(self.uses_of(self.own_names[0]))

    def uses_of(self, name: str) -> list[ast.Call]:
        calls = (each for each in ast.walk(ast.parse(self.text)) if isinstance(each, ast.Call))
        return [each for each in calls if ast.unparse(each.func) == name]

    def methods_of(self, name: str) -> list[tuple[str, ast.Call]]:
        """Each use of a method, on that class or on one of its objects, in order."""
        holders, methods = {name}, []
        for node in ast.walk(ast.parse(self.text)) if name[0].isupper() else ():
            match node:
                case ast.Assign([ast.Name(variable)], value) if _root(value) == name:
                    holders.add(variable)
                case ast.Call(ast.Attribute(owner, method)) if _root(owner) in holders:
                    methods.append((method, node))
        return sorted(methods, key=lambda use: (use[1].end_lineno, use[1].end_col_offset))

    @property
    def is_negated(self) -> bool:
        """The student's function gives smaller values to better splits."""
        return self.without_minus != self

    @property
    def without_minus(self) -> "Call":
        match ast.parse(self.text).body:
            case [*first, ast.Expr(ast.UnaryOp(ast.USub(), value))]:
                return replace(self, text="\n".join(map(ast.unparse, [*first, value])))
        return self

    @property
    def on_one_line(self) -> str:
        return self.text.replace("\n", "; ")

    @property
    def sees_a_split(self) -> bool:
        return any(name in SPLIT_VIEWS for name in self.inputs)

    @property
    def uses_numpy(self) -> bool:
        return "np" in _free_names(self.text)

    @property
    def call_for_worker(self) -> dict[str, object]:
        """Its `source` defines `call`, a function of the inputs."""
        *first, last = _statements(self.text)
        body = "\n".join([*first, f"return {last}"]).replace("\n", "\n    ")
        start = f"{IMPORT_NUMPY}\n" if self.uses_numpy else ""
        return {
            "source": f"{start}def call({', '.join(self.inputs)}):\n    {body}",
            "inputs": self.inputs,
            "own_names": self.own_names,
            "classes": list(filter(self.methods_of, self.own_names)),
            "label_values": self.label_values,
        }

    def code(self, given: Mapping[str, str]) -> str:
        """The call, to be run. `lines` reads better, but takes far longer to make."""
        return with_import([*(f"{name} = {given[name]}" for name in self.inputs), self.text])

    def lines(self, given: Mapping[str, str], width: float = _LINE_CHARACTERS) -> list[str]:
        """Statements that make the call. `given` has each input as Python.

        The inputs are written into the call if that fits in `width`, and otherwise above it.
        """
        tree = ast.parse(self.text)
        above = {name: given[name] for name in self.inputs}
        fits = len(self.text) + sum(len(code) - len(name) for name, code in above.items()) <= width
        uses = Counter(each.id for each in ast.walk(tree) if isinstance(each, ast.Name))
        inside = {name for name in above if uses[name] == 1 and (fits or given[name].isdigit())}
        for call in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
            for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                if isinstance(argument, ast.Name) and argument.id in inside:
                    argument.id = above.pop(argument.id)
        return [*(f"{name} = {code}" for name, code in above.items()), *map(ast.unparse, tree.body)]


def read_call(text: str, given: Collection[str] | None = VIEWS) -> Call:
    """Raises InputError. The inputs are among `given`, or else the names that are not called."""
    if len(text) > MAX_CALL_CHARACTERS:
        raise InputError(Message("call.too_long", most=MAX_CALL_CHARACTERS))
    try:
        tree = ast.parse(dedent(text).strip())
        free = _free_names(tidy := ast.unparse(tree))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(Message("call.not_python", error=getattr(error, "msg", error))) from None
    if not (tree.body and isinstance(tree.body[-1], ast.Expr)):
        raise InputError(Message("call.no_value"))
    called = _called(tree)
    names = [name for name in free if name != "np" and not hasattr(builtins, name)]
    if given is None:
        own = [name for name in names if name in called] or names[:1]
    else:
        own = sorted((name for name in names if name not in given), key=lambda n: n not in called)
    if not own:
        raise InputError(Message("call.no_function"))
    inputs = tuple(name for name in names if name not in own)
    return Call(own[0], text=tidy, own_names=tuple(own), inputs=inputs)


def parameters_for(uses: Sequence[ast.Call]) -> str:
    """For a function that is called in all these ways. What some leave out has a default."""
    if not uses:
        return ""
    names = _argument_names(max(uses, key=lambda use: len(use.args)))
    names += [keyword.arg for use in uses for keyword in use.keywords if keyword.arg]
    parameters, is_optional = [], False
    for place, name in enumerate(dict.fromkeys(names)):
        for use in uses:
            is_optional |= place >= len(use.args) and name not in [k.arg for k in use.keywords]
        parameters.append(f"{name}=None" if is_optional else name)
    takes_any = any(keyword.arg is None for use in uses for keyword in use.keywords)
    return ", ".join([*parameters, "**options"] if takes_any else parameters)


def _argument_names(call: ast.Call) -> list[str]:
    """Each is named after the first name in it."""
    names: list[str] = []
    for place, argument in enumerate(call.args, 1):
        called = [each.func for each in ast.walk(argument) if isinstance(each, ast.Call)]
        inner = (each for each in ast.walk(argument) if each not in called)
        free = set(_free_names(f"[{ast.unparse(argument)}]")) - {"np"}
        found = [each.id for each in inner if isinstance(each, ast.Name) and each.id in free]
        names.append(found[0] if found and found[0] not in names else f"argument_{place}")
    return names


def with_import(lines: list[str]) -> str:
    """The lines as one text that runs as it stands."""
    code = "\n".join(lines)
    return f"{IMPORT_NUMPY}\n{code}" if "np." in code and IMPORT_NUMPY not in lines else code


def _root(node: ast.expr) -> str | None:
    """`Tree` for `Tree(3).fit(X, y)`."""
    match node:
        case ast.Call(inner) | ast.Attribute(inner):
            return _root(inner)
        case ast.Name(name):
            return name
    return None


def _called(tree: ast.AST) -> set[str]:
    return {ast.unparse(each.func) for each in ast.walk(tree) if isinstance(each, ast.Call)}


def _statements(text: str) -> list[str]:
    return list(map(ast.unparse, ast.parse(text).body))


def _free_names(text: str) -> list[str]:
    """Those that the text reads before it sets them, in the order of the text."""
    top, tree = symtable.symtable(text, "call", "exec"), ast.parse(text)
    free, scopes = set(), [top]
    while scopes:
        scopes += (scope := scopes.pop()).get_children()
        free |= {each.get_name() for each in scope.get_symbols() if each.is_global()}
    set_here = {each.get_name() for each in top.get_symbols() if each.is_local()}
    free -= {name for name in set_here if not _is_read_first(name, tree)}
    nodes = [each for each in ast.walk(tree) if isinstance(each, ast.Name)]
    nodes.sort(key=lambda each: (each.lineno, each.col_offset))
    return [name for name in dict.fromkeys(each.id for each in nodes) if name in free]


def _is_read_first(name: str, tree: ast.Module) -> bool:
    """As `X` is in `X = X.tolist()`."""
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(target)], value) if target == name:
                return not isinstance(value, ast.Lambda) and ast.Load in _uses(name, value)
            case ast.FunctionDef(defined) | ast.ClassDef(defined) if defined == name:
                return False
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                if name in (alias.asname or alias.name.partition(".")[0] for alias in aliases):
                    return False
        if uses := _uses(name, statement):
            return uses == {ast.Load}
    return False


def _uses(name: str, node: ast.AST) -> set[type]:
    found = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {type(each.ctx) for each in found if each.id == name}
