"""Which of a notebook's statements the scoring function depends on, found without running any."""

import ast
import re
import symtable
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_SCORERS = frozenset({"calc_score", "calc_scores"})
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
    seen = set(wanted)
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
    return sorted(kept)


def effects(statements: Sequence[tuple[str, ast.stmt | None]]) -> list[Effect]:
    """Describe each statement, given as its text and its tree; a broken cell has no tree."""
    modules: set[str] = set()
    changed_by_call: dict[str, set[str]] = {}
    found = []
    for text, node in statements:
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
    altered = {each.get_name() for each in inner if each.is_assigned()}
    altered |= set(_altered(node, modules)) & (reads | inner_reads)
    altered = altered.union(*(changed_by_call.get(name, ()) for name in reads | inner_reads))
    if isinstance(node, ast.FunctionDef):
        changed_by_call[node.name] = altered
        return Effect(bound, bound, reads, inner_reads, is_function=True)
    reads |= inner_reads
    if isinstance(node, ast.ClassDef):
        return Effect(bound, bound, reads - bound, inner_reads)
    defines = any(isinstance(each, ast.FunctionDef | ast.Lambda) for each in ast.walk(node))
    is_test = bool(reads & _SCORERS) and not bound & _SCORERS
    if is_test or isinstance(node, ast.Assert | ast.Delete):
        return Effect()
    replaces = bound if isinstance(node, ast.Assign) else set()
    return Effect(bound | altered, replaces, reads, inner_reads if defines else set())


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    scopes = table.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())


def _altered(statement: ast.stmt, modules: set[str]) -> Iterator[str]:
    """Name what is changed in place, as by `table[n] = 0`, `table.append(0)` or `random.seed()`."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield _owner(node)
            case ast.Expr(ast.Call(ast.Attribute(attr=method) as called)):
                if _owner(called) not in modules or method in _SETTINGS:
                    yield _owner(called)


def _owner(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
