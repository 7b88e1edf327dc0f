"""Compiling a C++ submission once for all its sessions, and saying why it does not compile."""

import os
import posixpath
import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.messages import Message
from judge.runner.code_text import cut_cpp, cut_note
from judge.runner.cpp.compilation import LATER_STANDARD, MEMORY_MIB, WARNINGS, Compilation
from judge.runner.cpp.compiler_hints import as_typed, hint_for_error, hint_to_rename
from judge.runner.cpp.toolchain import Toolchain, find_toolchain, prefix_of
from judge.submission.source import CPP_SUFFIXES, Function, Submission
from judge.submission.source_text import text_of
from judge.support.errors import JudgeError
from judge.verdicts import Failure, Verdict

_EPILOGUE_FILE = "(end of file)"
_ERROR_IN_A_LINE = re.compile(r"^.+:\d+:\d+: error: ", re.MULTILINE)
_PLACE = re.compile(r"^(?:source/)?(.+?):(\d{1,9}):\d+: (?:fatal )?error: ", re.MULTILINE)
# As GNU's linker words it, and as Apple's does.
_UNDEFINED = re.compile(r"""(?:undefined reference to `|^ +")(?:\w+::)*(\w+)""", re.MULTILINE)
_ABSENT_HEADER = re.compile(r"error: '?(\w[\w-]{0,80}\.h(?:pp)?)(?:: No such|' file not found)")
_WARNING = re.compile(r"^(.+):(\d{1,9}):\d+: warning: (.*)", re.MULTILINE)
_DIAGNOSTIC = re.compile(r"^(?:source/)?([^:\n]+):.*\n?(?: .*\n?)*", re.MULTILINE)
_MAX_LINKED = _MAX_ABSENT = 4
_TEST_PROGRAM = b"""
char padding[4 << 20] = {1};  // So that it needs more room on disk than any real answer.
double split_judge_call(split_judge::Groups& groups) { return padding[groups.size()]; }
"""
_IMPORTS_RAND = re.compile(rb"\0_?s?rand(om)?\0")


class Build:
    def __init__(self, submission: Submission, checks_bounds: bool = False) -> None:
        self._checks_bounds = checks_bounds
        self.notes: tuple[Message, ...] = ()
        self._as_written = submission
        self._code = submission  # Or, if that does not compile, only what the function needs.
        self._linked: list[str] = []
        self._absent: list[str] = []
        self._cleanup = ExitStack()
        self._under_way: Compilation | None = None
        self._outcome: dict[str, Any] | Failure | None = None

    def warm_up(self) -> None:
        if self._outcome is None and not self._under_way:
            with suppress(JudgeError, OSError):  # `job` will meet it again.
                self._under_way = self._compile()

    def job(self) -> dict[str, Any]:
        if self._outcome is None:
            try:
                self._outcome = self._make()
            except Failure as failure:
                self._outcome = failure
            except OSError as error:
                raise JudgeError(Message("runner.cannot_compile", reason=error)) from error
        if isinstance(self._outcome, Failure):
            raise self._outcome
        return self._outcome

    def warnings(self) -> list[tuple[int, str]]:
        """The line and the words of each warning about the entry. It compiles again."""
        with suppress(Failure, JudgeError, OSError):
            found = _WARNING.findall(self._compile(WARNINGS).finish()[1])
            return [(int(line), words) for file, line, words in found if file == self._code.entry]
        return []

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def _folder(self) -> Path:
        name = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="split-judge-"))
        if sys.platform == "linux" and os.statvfs(name).f_flag & os.ST_NOEXEC:
            raise JudgeError(Message("runner.folder_runs_nothing", folder=Path(name).parent))
        return Path(name)

    @cached_property
    def _toolchain(self) -> Toolchain:
        return find_toolchain(self._folder)

    def _compile(self, trial: Sequence[str] = ()) -> Compilation:
        entry, files = self._code.entry, self._code.files
        compilation = Compilation(
            self._toolchain,
            self._folder,
            _translation_unit(self._code),
            helpers={name: _as_utf8(data) for name, data in files.items() if name != entry},
            home=posixpath.dirname(entry),
            linked=self._linked,
            absent=self._absent,
            trial=trial,
            checks_bounds=self._checks_bounds,
        )
        return self._cleanup.enter_context(closing(compilation))

    def _make(self) -> dict[str, Any]:
        library = self._library_or_error()
        if isinstance(as_written := library, Failure):
            smaller, left_out = cut_cpp(self._code)
            if left_out:
                self._code = smaller
                library = self._library_or_error()
            if isinstance(library, Path):
                note = Message("runner.functions_left_out", names=left_out, count=len(left_out))
                self.notes += (cut_note(self._code.entry, as_written.fault, [note]),)
        if absent := self._absent:
            self.notes += (Message("runner.headers_left_out", names=absent, count=len(absent)),)
        if isinstance(library, Failure):
            first_error = library.fault.message.args.get("text", "")
            if _ERROR_IN_A_LINE.match(first_error) and self._fits_a_later_standard():
                library.fault.hint = Message("runner.later_standard_hint")
            raise library
        library.chmod(0o555)
        if _IMPORTS_RAND.search(library.read_bytes()):
            self.notes += (Message("runner.uses_rand"),)
        prefix = prefix_of(self._toolchain.compiler)
        return {"kind": "native", "library": str(library), "toolchain": prefix}

    def _library_or_error(self) -> Path | Failure:
        compilation, self._under_way = self._under_way or self._compile(), None
        status, output = compilation.finish()
        while status and self._supply_what_is_missing(output):
            compilation = self._compile()
            status, output = compilation.finish()
        if status and not _ERROR_IN_A_LINE.search(output):
            # A full disk or a killed compiler looks like this, and a source can print the same
            # words. So it is the source's fault only if another compiles, and it fails again.
            self._require_a_working_compiler()
            compilation = self._compile()
            status, output = compilation.finish()
        if status < 0:
            raise JudgeError(Message("runner.compiler_ended", signal=-status))
        return _compile_error(as_typed(output), self._as_written) if status else compilation.library

    def _supply_what_is_missing(self, output: str) -> bool:
        """Say whether it is worth compiling again."""
        headers = _ABSENT_HEADER.findall(output)[: _MAX_ABSENT - len(self._absent)]
        helpers = self._helpers_to_link(output)
        self._absent += headers  # Such as <windows.h>, which no formula needs.
        self._linked += helpers
        return bool(headers or helpers)

    def _helpers_to_link(self, output: str) -> list[str]:
        """The student's other C++ files that mention something which the linker misses."""
        missing = set(_UNDEFINED.findall(output))
        helpers = [
            name
            for name, data in self._code.files.items()
            if Path(name).suffix.lower() in CPP_SUFFIXES
            and name not in (self._code.entry, *self._linked)
            and any(map(text_of(data).__contains__, missing))
        ]
        return helpers[: _MAX_LINKED - len(self._linked)]

    def _require_a_working_compiler(self) -> None:
        try:
            status, output = Compilation(self._toolchain, self._folder, _TEST_PROGRAM, {}).finish()
        except Failure as failure:
            raise JudgeError(
                Message("runner.compiler_broken", output=failure.fault.message)
            ) from None
        if status:
            raise JudgeError(Message("runner.compiler_broken", output=output))

    def _fits_a_later_standard(self) -> bool:
        with suppress(Failure, JudgeError):
            return self._compile(LATER_STANDARD).finish()[0] == 0
        return False


def _compile_error(output: str, submission: Submission) -> Failure:
    function = submission.function
    if re.search("out of memory|memory exhausted", output):
        return Failure(Verdict.CE, Message("runner.compile_memory", mib=MEMORY_MIB))
    output = _in_own_files(output, submission)
    errors = (line for line in output.splitlines() if re.search("error:|undefined", line, re.I))
    first, name = next(errors, ""), _name(function)
    if first.startswith(_EPILOGUE_FILE) or name in _UNDEFINED.findall(first):
        labels, groups = "vector<int>& labels", "vector<vector<int> >& label_group"
        parameter = labels if function.takes_labels else groups
        declaration = f"double {name}(const {parameter})"
        message = Message("runner.no_cpp_function", file=submission.entry, declaration=declaration)
        entry = submission.files[submission.entry]
        hint = hint_for_error(first, text_of(entry), 0) or hint_to_rename(entry, name)
        return Failure(Verdict.CE, message, hint=hint)
    if not first:
        return Failure(Verdict.CE, Message("runner.does_not_compile"), output)
    places = ((posixpath.normpath(file), int(line)) for file, line in _PLACE.findall(output))
    place = next((place for place in places if place[0] in submission.files), None)
    hint = place and hint_for_error(first, text_of(submission.files[place[0]]), place[1])
    return Failure(Verdict.CE, Message("runner.compile_error", text=first), output, hint, place)


def _in_own_files(output: str, submission: Submission) -> str:
    """After an error of the student's, those in our code and in the library only follow from it."""
    found = _DIAGNOSTIC.finditer(output)
    own = "".join(each[0] for each in found if posixpath.normpath(each[1]) in submission.files)
    return own.rstrip() if _PLACE.search(own) else output


def _name(function: Function) -> str:
    return function.names(is_cpp=True)[0]


def _as_utf8(data: bytes) -> bytes:
    """In GBK a character can end in a backslash's byte, which joins the next line to a comment."""
    return text_of(data).encode(errors="replace")


def _translation_unit(submission: Submission) -> bytes:
    """The student's file under its own name, and then the call that the driver makes."""
    name = re.sub(r'["\\\x00-\x1f]', "_", submission.entry).encode(errors="replace")
    source = _as_utf8(submission.files[submission.entry])
    given = "groups[0]" if submission.function.takes_labels else "groups"
    epilogue = f"""
#line 1 "{_EPILOGUE_FILE}"
split_judge::Score split_judge_call(split_judge::Groups& groups) {{
    return ::{_name(submission.function)}(split_judge::argument({given}));
}}
"""
    return b'#line 1 "%s"\n%s\n%s' % (name, source, epilogue.encode())
