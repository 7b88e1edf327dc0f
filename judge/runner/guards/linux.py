"""The guards in their order: files first, then privileges, then system calls."""

from __future__ import annotations

import os
import struct

from judge.runner.guards import landlock, paths, privileges, seccomp
from judge.runner.guards.kernel import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIGKILL, _SIGTERM = 9, 15
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1

_python_rulesets: dict[tuple[object, ...], int | None] = {}


def python_ruleset(view: dict[str, Any]) -> int | None:
    """Listing the files takes longer than the rest of a start, so the fork server does it once."""
    if (key := tuple(view.values())) not in _python_rulesets:
        _python_rulesets[key] = landlock.make_ruleset(paths.for_python(view))
    return _python_rulesets[key]


def confine_submission(job: dict[str, Any]) -> list[str]:
    native = job["kind"] == "native"
    rules = landlock.make_ruleset(paths.for_native(job)) if native else python_ruleset(job["view"])
    _raise_oom_score()
    _make_mounts_read_only()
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


def confine_compiler(job: dict[str, Any]) -> None:
    _raise_oom_score()
    guards = []
    if landlock.restrict(landlock.make_ruleset(paths.for_compiler(job))):
        guards.append("landlock")
    elif privileges.is_root() and privileges.become_unprivileged(owning=os.curdir):
        guards.append("unprivileged-user")
    _finish(job, guards, _SIGTERM, seccomp.compiler_filter())


def _finish(job: dict[str, Any], guards: list[str], death_signal: int, calls: bytes) -> list[str]:
    privileges.drop_capabilities(keep_search="landlock" in guards)
    privileges.die_with_parent(job["parent_pid"], death_signal)  # A change of user would clear it.
    return [*guards, "seccomp"] if seccomp.install(calls) else guards


def _make_mounts_read_only() -> None:
    """Reading a file moves its access time, which could carry hidden labels to a later run.

    It does not on a read-only mount, so take a private copy of every mount and make it so. Many
    containers refuse the copy, and then the times are left as they are.
    """
    as_user = 0 if privileges.is_root() else _CLONE_NEWUSER
    if call("unshare", _CLONE_NEWNS | as_user) == 0:
        change = struct.pack("4Q", _READ_ONLY, 0, 0, 0)
        call("syscall", _MOUNT_SETATTR, _AT_FDCWD, b"/", _AT_RECURSIVE, change, len(change))


def _raise_oom_score() -> None:
    """If the machine has less memory than the limit, lose the submission and keep the judge."""
    try:
        with open("/proc/self/oom_score_adj", "wb") as file:
            file.write(b"1000")
    except OSError:
        pass
