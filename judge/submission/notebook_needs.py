"""Which of a notebook's statements the scoring function depends on, found without running any."""

import ast
import re
import symtable
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from judge.support.errors import InputError

MAX_STEPS = 500_000
MAX_CHANGES_PER_CALL = 50

_SCORERS = frozenset({"calc_score", "calc_scores"})
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_SETTINGS = frozenset({"seed", "seterr", "setrecursionlimit"})
_DISPLAY_PACKAGES = frozenset(
    {"IPython", "google", "ipywidgets", "matplotlib", "plotly", "pylab", "seaborn"}
)


@dataclass
class Effect:
    """What one top-level statement does with global names."""

    changes: set[str] = field(default_factory=set)
    replaces: set[str] = field(default_factory=set)
    """Those of `changes` whose earlier values no longer matter."""
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)
    is_function: bool = False
    always_needed: bool = False


def needed(statements: Sequence[Effect]) -> list[int]:
    """Give the places of the statements that make the scoring function what it is at the end."""
    changers = defaultdict(list)
    for place, statement in enumerate(statements):
        for name in statement.changes:
            changers[name].append(place)
    end = len(statements)
    kept = {place for place, statement in enumerate(statements) if statement.always_needed}
    # A misnamed function is kept, so that the verdict can suggest the right name.
    roots = _SCORERS & changers.keys() or {
        name
        for statement in statements
        for name in statement.changes
        if statement.is_function and re.search("calc|score", name, re.IGNORECASE)
    }
    wanted = [(name, end) for name in roots]  # Each a name, as it stands just before a place.
    seen, steps = set(wanted), 0
    while wanted:
        name, before = wanted.pop()
        if not (count := bisect_left(changers[name], before)):
            continue
        place = changers[name][count - 1]
        kept.add(place)
        statement = statements[place]
        more = {(read, place) for read in statement.reads | ({name} - statement.replaces)}
        more |= {(read, when) for read in statement.reads_when_called for when in (before, end)}
        wanted += more - seen
        seen |= more
        if (steps := steps + len(more)) > MAX_STEPS:
            raise InputError("the notebook's names depend on each other in too many ways")
    return sorted(kept)


def effects(statements: Sequence[tuple[str, ast.stmt | None]]) -> list[Effect]:
    """Describe each statement, given as its text and its tree; a broken cell has no tree."""
    modules: set[str] = set()
    changed_by_call: dict[str, set[str]] = {}
    found = []
    for text, node in statements:
        if node is not None and _only_shows(node, modules):
            found.append(Effect())
            continue
        try:
            table = symtable.symtable(text, "<cell>", "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            node = None
        if node is None:
            # Kept only if it holds the last word on a needed function: then its error is the news.
            names = set(re.findall(r"^[ \t]*(?:def|class) +(\w+)", text, re.MULTILINE))
            found.append(Effect(changes=names, replaces=names, is_function=True))
            continue
        modules |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_imported()}
        found.append(_effect(node, table, modules, changed_by_call))
    return found


def _effect(
    node: ast.stmt,
    table: symtable.SymbolTable,
    modules: set[str],
    changed_by_call: dict[str, set[str]],
) -> Effect:
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return Effect(always_needed=(node.module or "").split(".")[0] not in _DISPLAY_PACKAGES)
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        return Effect(always_needed=True)
    symbols = table.get_symbols()
    bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    reads = {each.get_name() for each in symbols if each.is_referenced()}
    inner = list(_inner_globals(table))
    inner_reads = {each.get_name() for each in inner}
    is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    is_test = not is_definition and (reads | inner_reads) & _SCORERS and not bound & _SCORERS
    if is_test:
        return Effect()
    altered = {each.get_name() for each in inner if each.is_assigned()}
    altered |= set(_altered(node, modules)) & (reads | inner_reads)
    altered = altered.union(*(changed_by_call.get(name, ()) for name in reads | inner_reads))
    if isinstance(node, ast.FunctionDef):
        changed_by_call[node.name] = set(sorted(altered)[:MAX_CHANGES_PER_CALL])
        return Effect(bound, bound, reads, inner_reads, is_function=True)
    reads |= inner_reads
    if isinstance(node, ast.ClassDef):
        return Effect(bound, bound, reads - bound, inner_reads)
    defines = inner and any(
        isinstance(each, ast.FunctionDef | ast.Lambda) for each in ast.walk(node)
    )
    replaces = bound if isinstance(node, ast.Assign) else set()
    return Effect(bound | altered, replaces, reads, inner_reads if defines else set())


def _only_shows(node: ast.stmt, modules: set[str]) -> bool:
    """Whether it is such as `print(x)`, `plt.plot(x)` or a check, which leave nothing to use."""
    match node:
        case ast.Assert() | ast.Delete() | ast.Expr(ast.Call(ast.Name("print" | "display"))):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=method) as called)):
            return _owner(called) in modules and method not in _SETTINGS
    return False


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    scopes = table.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())


def _altered(statement: ast.stmt, modules: set[str]) -> Iterator[str]:
    """Name what is changed in place, as by `table[n] = 0`, `table.append(0)` or `random.seed()`."""
    nodes = [statement]
    while nodes:
        node = nodes.pop()
        nodes += (inner for block in _BLOCKS for inner in getattr(node, block, ()))
        match node:
            case ast.Assign(targets):
                parts = (part for target in targets for part in getattr(target, "elts", [target]))
                yield from (_owner(part) for part in parts if not isinstance(part, ast.Name))
            case ast.AugAssign(ast.Subscript() | ast.Attribute() as target):
                yield _owner(target)
            case ast.Expr(ast.Call(ast.Attribute() as called)) if not _only_shows(node, modules):
                yield _owner(called)


def _owner(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
