"""Cutting a student's files down to the statements that one function needs."""

import ast
import marshal
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from itertools import groupby
from typing import Any

from judge.messages import Message
from judge.submission.cutting.effects import effects_of
from judge.submission.cutting.notebook import cells_of, for_tracebacks
from judge.submission.cutting.optional import with_optional_values
from judge.submission.cutting.statements import code_of, statements_of


class Module:
    """One file, and the places of those of its statements that are kept."""

    def __init__(
        self, file: str, data: bytes, wanted: Sequence[str], helpers: set[str], in_run_order: bool
    ) -> None:
        self.file, self.cells = file, cells_of(data)
        cells = sorted(self.cells, key=lambda cell: cell.run) if in_run_order else self.cells
        self.statements = statements_of(cells, file)
        self.effects = effects_of(self.statements, wanted, helpers)
        self.kept: set[int] = set()

    def keep(self, names: Collection[str], with_calls: bool) -> None:
        """Keep what makes these names what they are once the whole file has run."""
        changers = defaultdict(list)
        for place, effect in enumerate(self.effects):
            for name in effect.sets | effect.may_change if with_calls else effect.sets:
                changers[name].append(place)
        end = len(self.effects)
        wanted = [(name, end) for name in ("*", *names)]  # Each a name as it is before a place.
        seen = set(wanted)
        while wanted:
            name, before = wanted.pop()
            if count := bisect_left(changers[name], before):
                self.kept.add(place := changers[name][count - 1])
                effect = self.effects[place]
                more = {(read, place) for read in effect.reads | ({name} - effect.replaces)}
                more |= {(read, at) for read in effect.reads_when_called for at in (before, end)}
                wanted += more - seen
                seen |= more

    @property
    def finds_names_by_text(self) -> bool:
        """Then what is kept may need any name at all."""
        kept = (self.effects[place] for place in self.kept)
        return any({"eval", "globals"} & (each.reads | each.reads_when_called) for each in kept)

    def keep_lookalikes(self, wanted: Sequence[str]) -> None:
        """With no such function, keep what lets the verdict say why: a wrong name, or a typo."""
        for place, (_, node, code) in enumerate(self.statements):
            if isinstance(node, ast.FunctionDef):
                self.kept.add(place)
            elif isinstance(code, str) and f" {wanted[0]}(" in code.partition("\n")[0]:
                self.kept.add(place)
                self.effects[place].sets = {wanted[0]}


def read_modules(
    files: Mapping[str, bytes], wanted: Sequence[str], in_run_order: bool
) -> dict[str, Module]:
    helpers = {part for file in files for part in file.rpartition(".")[0].split("/")}
    return {file: Module(file, data, wanted, helpers, in_run_order) for file, data in files.items()}


def keep_needed(
    modules: Mapping[str, Module],
    entry: str,
    wanted: Sequence[str],
    others: Sequence[str],
    with_calls: bool = True,
) -> None:
    """For the first of `wanted` that is defined, and for all of `others`."""
    for module in modules.values():
        module.kept = set()
    defined = {name for effect in modules[entry].effects for name in effect.sets}
    first = [name for name in wanted if name in defined][:1]
    modules[entry].keep([*first, *others], with_calls)
    if with_calls and modules[entry].finds_names_by_text:
        modules[entry].keep(defined, with_calls)

    mentioned: set[str] = set()
    while (more := _mentioned(modules.values()).union(wanted, others)) != mentioned:
        mentioned = more
        for file in modules.keys() - {entry}:
            modules[file].keep(mentioned, with_calls)
    if defined.isdisjoint(wanted):
        modules[entry].keep_lookalikes(wanted)


def cut(
    files: Mapping[str, bytes],
    entry: str,
    wanted: Sequence[str],
    others: Sequence[str] = (),
    in_run_order: bool = False,
) -> list[dict[str, Any]]:
    """Give the versions to try: what the function may need and then, if less, what it surely does.

    The second leaves out the calls that may change what the function reads: a long training loop
    cannot be skipped once it has started.
    """
    called = [*wanted, *others]
    modules, versions = read_modules(files, called, in_run_order), []
    for with_calls in (True, False):
        keep_needed(modules, entry, wanted, others, with_calls)
        version = {
            "statements": {file: _packed(module, called) for file, module in modules.items()},
            "files": {file: for_tracebacks(module.cells) for file, module in modules.items()},
            "left_out": [note.as_plain() for note in map(_left_out, modules.values()) if note],
        }
        if version not in versions:
            versions.append(version)
    return versions


def _mentioned(modules: Collection[Module]) -> set[str]:
    return {name for each in modules for at in each.kept for name in each.effects[at].mentions}


def _packed(module: Module, wanted: Sequence[str]) -> str:
    """Give what `kept.py` runs. The judge passes it on unread."""
    kept = [(module.statements[at], module.effects[at]) for at in sorted(module.kept)]
    called = set(wanted).union(*(effect.calls for _, effect in kept))
    rows = []
    for (lines, node, code), effect in kept:
        in_use = set() if _is_definition(node) else effect.sets & called
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            code = code_of(with_optional_values(deepcopy(node)), module.file)
        rows.append((lines.start, code, sorted(effect.sets), sorted(in_use)))
    return marshal.dumps(rows, 2).hex()  # Later formats can differ for equal rows.


def _is_definition(node: ast.stmt | None) -> bool:
    """Whether it is plainly meant to give a name a new function."""
    is_alias = isinstance(node, ast.Assign) and isinstance(node.value, ast.Name)
    return is_alias or isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ImportFrom | None)


def _left_out(module: Module) -> Message | None:
    kept_lines = {module.statements[place].lines.start for place in module.kept}
    spans = [statement.lines for statement in module.statements]
    runs = groupby(spans, key=lambda lines: lines.start in kept_lines)
    left_out = [list(run) for is_kept, run in runs if not is_kept]
    ends = [(run[0][0], run[-1][-1]) for run in left_out]
    if not ends:
        return None
    shown = [f"{first}-{last}" if last > first else str(first) for first, last in ends]
    count = sum(last - first + 1 for first, last in ends)
    return Message("runner.lines_left_out", lines=shown, count=count, file=module.file)
