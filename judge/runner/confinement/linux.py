"""The guards in their order: files first, then privileges, then system calls."""

from __future__ import annotations

import os
import sys

from judge.runner.confinement import NONE, landlock, paths, privileges, seccomp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGKILL, _SIGTERM = 9, 15


def confine_submission(job: dict[str, Any]) -> str:
    native = job["kind"] == "native"
    rules = paths.for_native(job) if native else paths.for_python(job)
    sys.path += job["packages"]
    guards = []
    if landlock.restrict(rules):
        guards.append("landlock")
    elif privileges.is_root():
        privileges.keep_imports_reachable()
        if native:
            job["library"] = privileges.reachable(job["library"])
        if privileges.become_unprivileged():
            guards.append("unprivileged-user")
    # Python's libraries try forbidden things and cope with a refusal. C++ would ignore one.
    return _finish(job, guards, _SIGKILL, seccomp.submission_filter(fatal=native))


def confine_compiler(job: dict[str, Any]) -> str:
    guards = []
    if landlock.restrict(paths.for_compiler(job)):
        guards.append("landlock")
    elif privileges.is_root() and privileges.become_unprivileged(owning=os.curdir):
        guards.append("unprivileged-user")
    return _finish(job, guards, _SIGTERM, seccomp.compiler_filter())


def _finish(job: dict[str, Any], guards: list[str], death_signal: int, calls: bytes) -> str:
    privileges.drop_capabilities(keep_search="landlock" in guards)
    privileges.die_with_parent(job["judge_pid"], death_signal)  # A change of user would clear it.
    if seccomp.install(calls):
        guards.append("seccomp")
    return "+".join(guards) or NONE
