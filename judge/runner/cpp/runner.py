"""Compiling a C++ submission once, confined, for all its sessions."""

import codecs
import os
import re
import shutil
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from judge.runner.cpp.toolchain import FLAGS, PRELUDE, Toolchain, find_toolchain
from judge.runner.limits import Limits
from judge.runner.process import WorkerProcess
from judge.runner.runners import ProcessRunner
from judge.runner.worker.compiling import CANNOT_RUN
from judge.submission.source import Function, Submission
from judge.support.errors import JudgeError
from judge.verdicts import Failure, Verdict

COMPILE_CPU_SECONDS = 10
COMPILE_WALL_SECONDS = 120
COMPILE_MEMORY_MIB = 2048
COMPILE_FILE_MIB = 256

_LIBRARY = "submission.so"
_EPILOGUE_FILE = "(end of file)"
_IMPORTS_RAND = re.compile(rb"\0_?s?rand(om)?\0")
_RAND_NOTE = (
    "the submission uses rand(). In the original that draws from the harness's own stream, so the "
    "digits here will differ from the original's"
)


class CppRunner(ProcessRunner):
    is_cpp = True

    def __init__(self, submission: Submission, limits: Limits) -> None:
        super().__init__(submission, limits)
        self._temporary = tempfile.TemporaryDirectory(prefix="split-judge-")
        self._outcome: dict[str, Any] | Failure | None = None
        self._compiler: WorkerProcess | None = None

    def warm_up(self) -> None:
        with suppress(JudgeError):  # `job` will meet it again.
            self._start_compiler()

    def job(self) -> dict[str, Any]:
        if self._outcome is None:
            try:
                self._outcome = self._build()
            except Failure as failure:
                self._outcome = failure
        if isinstance(self._outcome, Failure):
            raise self._outcome
        return self._outcome

    def close(self) -> None:
        if self._compiler:
            self._compiler.close()
        self._temporary.cleanup()

    def _start_compiler(self) -> WorkerProcess:
        if self._compiler:
            return self._compiler
        folder = Path(self._temporary.name)
        if sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOEXEC:
            raise JudgeError(f"{folder.parent} cannot hold programs; set TMPDIR to one that can")
        self._toolchain, self._scratch = find_toolchain(folder), folder / "scratch"
        _lay_out(self.submission, self._toolchain, self._scratch)
        headers = Path("source", self.submission.entry).parent
        self._compiler = WorkerProcess(_compile_job(self._toolchain, self._scratch, headers))
        return self._compiler

    def _build(self) -> dict[str, Any]:
        with closing(self._start_compiler()) as compiler:
            status = compiler.finish(COMPILE_WALL_SECONDS)
        if status != 0:
            raise _compile_error(status, compiler.output, self.function)
        library, toolchain = self._scratch / _LIBRARY, self._toolchain
        library.chmod(0o555)
        if _IMPORTS_RAND.search(library.read_bytes()):
            self.notes += (_RAND_NOTE,)
        return {"kind": "native", "library": str(library), "toolchain": str(toolchain.prefix)}


def _lay_out(submission: Submission, toolchain: Toolchain, scratch: Path) -> None:
    """The entry gets a name of ours, so that its own can never be read as an option."""
    name = re.sub(r'["\\\x00-\x1f]', "_", submission.entry).encode(errors="replace")
    source = submission.files[submission.entry].removeprefix(codecs.BOM_UTF8)
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Visual Studio's "Unicode".
        source = source.decode("utf-16", "replace").encode()
    files = {
        "main.cpp": b'#line 1 "%s"\n%s\n%s' % (name, source, _epilogue(submission.function)),
        "prelude.h": PRELUDE.read_bytes(),
        "driver.o": (toolchain.cache / "driver.o").read_bytes(),
    }
    for helper, content in submission.files.items():
        if helper != submission.entry and ".." not in Path(helper).parts:
            files[f"source/{helper}"] = content
    for relative, content in files.items():
        (scratch / relative).parent.mkdir(parents=True, exist_ok=True)
        (scratch / relative).write_bytes(content)
    for path in scratch.rglob("*"):
        path.chmod(0o755)  # The compiler may run as another user, whatever the umask.
    (scratch / "prelude.h.gch").symlink_to(toolchain.cache / "prelude.h.gch")


def _epilogue(function: Function) -> bytes:
    given = "groups[0]" if function.takes_labels else "groups"
    return f"""#line 1 "{_EPILOGUE_FILE}"
split_judge::Score split_judge_call(split_judge::Groups& groups) {{
    return ::{function.name or "calcScore"}(split_judge::argument({given}));
}}
""".encode()


def _compile_job(toolchain: Toolchain, scratch: Path, headers: Path) -> dict[str, Any]:
    command = [
        str(toolchain.compiler),
        *FLAGS,
        "-ffunction-sections",
        "-fmax-errors=5",
        "-include",
        "prelude.h",
    ]
    command += ["-iquote", str(headers), "main.cpp", "driver.o", "-shared", "-s", "-o", _LIBRARY]
    if sys.platform == "linux":
        # The path keeps an older libstdc++ that came with Python from being loaded instead.
        command += [
            "-Wl,-z,defs,--gc-sections,--enable-new-dtags",
            f"-Wl,-rpath,{toolchain.prefix}/lib",
        ]
    assembler = Path(shutil.which("as") or toolchain.compiler)
    return {
        "kind": "compile",
        "command": command,
        "path": f"{toolchain.compiler.parent}:{assembler.parent}:{os.defpath}",
        "scratch": str(scratch),
        "cache": str(toolchain.cache),
        "toolchain": str(toolchain.prefix),
        "cpu_seconds": COMPILE_CPU_SECONDS,
        "memory_mib": COMPILE_MEMORY_MIB,
        "file_mib": COMPILE_FILE_MIB,
    }


def _compile_error(status: int | None, output: str, function: Function) -> Exception:
    if status is None or re.search("Killed|CPU time limit", output):
        return Failure(Verdict.CE, f"compiling took more than {COMPILE_CPU_SECONDS} s")
    if re.search("out of memory|memory exhausted", output):
        return Failure(Verdict.CE, f"compiling took more than {COMPILE_MEMORY_MIB} MiB of memory")
    if status == CANNOT_RUN or re.match(r"\S*(g\+\+|collect2): fatal error: cannot", output):
        return JudgeError(f"the compiler does not run under confinement:\n{output}")
    errors = [line for line in output.splitlines() if re.search("error|undefined", line, re.I)]
    if errors and errors[0].startswith(_EPILOGUE_FILE):
        parameter = (
            "vector<int>& labels" if function.takes_labels else "vector<vector<int> >& label_group"
        )
        return Failure(
            Verdict.CE, f"it must define double {function.name or 'calcScore'}(const {parameter})"
        )
    return Failure(Verdict.CE, errors[0] if errors else "it does not compile", output)
