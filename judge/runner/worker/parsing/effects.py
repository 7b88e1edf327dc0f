"""What each top-level statement does with global names, found without running it."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType

from judge.runner.worker.parsing.statements import Statement

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_CONTAINER_METHODS = frozenset(dir(list) + dir(dict) + dir(set))
_SETTINGS = frozenset({"seed", "seterr", "setrecursionlimit"})
_DEFINED_BY_BROKEN_CODE = re.compile(r"\s*(?:@.*\s+)*(?:def|class) +(\w+)|(\w+) *=")


@dataclass
class Effect:
    sets: set[str] = field(default_factory=set)
    """Names that it binds or fills, which are of no use if it fails. `*` for a star import."""
    replaces: set[str] = field(default_factory=set)
    """Those of `sets` whose earlier values no longer matter."""
    may_change: set[str] = field(default_factory=set)
    """Names that one of its calls may change, as `model.fit(rows)` may."""
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)
    """What the functions that it defines read."""
    calls: set[str] = field(default_factory=set)
    """Those of the names above that its functions call."""
    mentions: set[str] = field(default_factory=set)
    """Its global names, attributes and imports, any of which a helper module may define."""


def effects_of(
    statements: Sequence[Statement], wanted: Collection[str], helpers: Collection[str]
) -> list[Effect]:
    """`wanted` names the function to be judged, and `helpers` the student's own modules."""
    reader = _EffectReader(wanted, helpers)
    return [reader.effect(statement) for statement in statements]


class _EffectReader:
    def __init__(self, wanted: Collection[str], helpers: Collection[str]) -> None:
        self._helpers = helpers
        self._libraries: set[str] = set()
        self._changed_by_call: dict[str, set[str]] = {}
        """For each function and class so far."""
        self._callers = set(wanted)
        """The wanted function, and the functions that use it."""

    def effect(self, statement: Statement) -> Effect:
        node, code = statement.node, statement.code
        if node is None or isinstance(code, str):
            # If it has the last word on a name that is needed, its SyntaxError is the news.
            defined = _DEFINED_BY_BROKEN_CODE.match(str(code))
            names = {defined[1] or defined[2]} if defined else set()
            if defined and defined[2] in self._changed_by_call:  # A formula pasted as a note.
                return Effect()
            return Effect(sets=names, replaces=names)

        # Compiled code lists its global names and attributes, but not its local names.
        nodes, outer, inner = list(ast.walk(node)), set(code.co_names), set(_inner_names(code))
        loaded = set(_loaded(nodes))
        effect = Effect(reads=loaded & outer, reads_when_called=loaded & inner)
        effect.mentions = outer | inner
        changes = list(self._changes_in_place(node))
        self._libraries.update(self._imported_libraries(nodes))
        callees = [each.func for each in nodes if isinstance(each, ast.Call)]
        called = set(map(_owner, callees))
        effect.calls = {each.id for each in callees if isinstance(each, ast.Name)} & inner
        changed_by_calls = set().union(*(self._changed_by_call.get(name, ()) for name in called))

        if isinstance(node, _DEFINITIONS):
            declared = {n for each in nodes if isinstance(each, ast.Global) for n in each.names}
            changed = {name for name, _ in changes} & effect.reads_when_called
            self._changed_by_call[node.name] = declared | changed | changed_by_calls
            if called & self._callers:
                self._callers.add(node.name)
            if isinstance(node, ast.ClassDef):  # Its body runs at once.
                effect.reads |= effect.reads_when_called - {node.name}
            effect.sets = effect.replaces = {node.name}
            return effect

        effect.reads |= effect.reads_when_called
        if not any(isinstance(each, (*_DEFINITIONS, ast.Lambda)) for each in nodes):
            effect.reads_when_called = set()
        # `gini = gini(labels)` is a trial that happens to overwrite the function.
        tried = called & self._changed_by_call.keys()
        effect.sets = set(_bound(nodes)) & (outer | {"*"}) - tried
        if isinstance(node, ast.Assign):
            effect.replaces = effect.sets - self._changed_by_call.keys()
        if not called & self._callers:  # A test of the function is no part of it.
            effect.sets |= {name for name, is_certain in changes if is_certain}
            effect.may_change = {name for name, _ in changes} | changed_by_calls
        return effect

    def _imported_libraries(self, nodes: Sequence[ast.AST]) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from _bound([name for name in node.names if name.name not in self._helpers])
            elif isinstance(node, ast.ImportFrom) and node.module not in self._helpers:
                yield from _bound(node.names)

    def _changes_in_place(self, statement: ast.stmt) -> Iterator[tuple[str, bool]]:
        """Name what is changed, as by `table[n] = 0`, and say whether that is certain."""
        nodes = [statement]
        while nodes:
            node = nodes.pop()
            nodes += (inner for block in _BLOCKS for inner in getattr(node, block, ()))
            match node:
                case ast.Assign(targets):
                    parts = (part for each in targets for part in getattr(each, "elts", [each]))
                    yield from ((_owner(p), True) for p in parts if not isinstance(p, ast.Name))
                case ast.AugAssign(ast.Subscript() | ast.Attribute() as target):
                    yield _owner(target), True
                case ast.Expr(ast.Call(ast.Attribute(attr=method) as called)):
                    if _owner(called) not in self._libraries:
                        yield _owner(called), method in _CONTAINER_METHODS
                    elif method in _SETTINGS:  # Other calls of a library only show or save.
                        yield _owner(called), False
                case ast.Expr(ast.Call(ast.Name(name), arguments)) if name in self._changed_by_call:
                    passed = {each.id for each in arguments if isinstance(each, ast.Name)}
                    yield from ((each, False) for each in passed - self._changed_by_call.keys())


def _inner_names(code: CodeType) -> Iterator[str]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from constant.co_names
            yield from _inner_names(constant)


def _loaded(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                yield name


def _bound(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias(name, other_name):
                yield other_name or name.partition(".")[0]


def _owner(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
