"""seccomp: a process may make only the system calls that it lists, with the arguments listed."""

import ctypes
import errno
import os
import struct

from judge.runner.confinement import syscalls
from judge.runner.confinement.kernel import call

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2

# Classic BPF: load a word of the call's description, jump if equal or if any bit is set, return.
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
ALLOW, _KILL, _FAIL_WITH = 0x7FFF0000, 0x80000000, 0x00050000

_CLONE_THREAD = 0x10000
_HARMLESS_FCNTLS = (0, 1, 2, 3, 4, 1030)  # Duplicating and flags. Others can send signals.

Code = list[bytes]


def submission_filter(fatal: bool) -> bytes:
    """A forbidden call ends the process if `fatal`, and otherwise fails."""
    refuse = _KILL if fatal else fail_with(errno.EPERM)
    writing = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
    rules = _common_rules(refuse) | {
        "open": _by_bits(1, writing, refuse, ALLOW),
        "openat": _by_bits(2, writing, refuse, ALLOW),
        "clone": _by_bits(0, _CLONE_THREAD, ALLOW, refuse),
    }
    return assemble(rules, refuse)


def compiler_filter() -> bytes:
    refuse = fail_with(errno.EPERM)
    rules = _common_rules(refuse) | {name: always(ALLOW) for name in syscalls.FOR_COMPILERS}
    return assemble(rules, refuse)


def _common_rules(refuse: int) -> dict[str, Code]:
    itself = (0, os.getpid())  # To `kill`, 0 is its own group, which holds nobody else.
    return {name: always(ALLOW) for name in syscalls.HARMLESS} | {
        "kill": _by_value(0, itself, refuse),
        "tgkill": _by_value(0, itself, refuse),
        "prlimit64": _by_value(0, itself, refuse),
        "fcntl": _by_value(1, _HARMLESS_FCNTLS, refuse),
        "ioctl": always(fail_with(errno.ENOTTY)),
        # Its flags are out of a filter's sight. The C library falls back on `clone`.
        "clone3": always(fail_with(errno.ENOSYS)),
    }


def fail_with(error_number: int) -> int:
    return _FAIL_WITH | error_number


def always(action: int) -> Code:
    return [_instruction(_RETURN, action)]


def assemble(rules: dict[str, Code], otherwise: int) -> bytes:
    """The filter, or nothing on an architecture whose numbers are not known."""
    if not (architecture := syscalls.architecture()):
        return b""
    code = [
        _instruction(_LOAD, _ARCHITECTURE_AT),
        _instruction(_IF_EQUAL, syscalls.AUDIT_CODES[architecture], if_true=1),
        *always(_KILL),
        _instruction(_LOAD, _NUMBER_AT),
    ]
    for name, rule in rules.items():
        if (number := syscalls.number(name, architecture)) is not None:
            code += [_instruction(_IF_EQUAL, number, if_false=len(rule)), *rule]
    return b"".join(code + always(otherwise))


def install(code: bytes) -> bool:
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    return bool(code) and call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, program, 0, 0) == 0


def _by_bits(argument: int, bits: int, if_any: int, if_none: int) -> Code:
    test = _instruction(_IF_ANY_BIT, bits, if_false=1)
    return [_load_argument(argument), test, *always(if_any), *always(if_none)]


def _by_value(argument: int, allowed: tuple[int, ...], otherwise: int) -> Code:
    tests = [_instruction(_IF_EQUAL, v, if_true=len(allowed) - i) for i, v in enumerate(allowed)]
    return [_load_argument(argument), *tests, *always(otherwise), *always(ALLOW)]


def _load_argument(index: int) -> bytes:
    """Its low half, which is all that the kernel reads of the arguments tested here."""
    return _instruction(_LOAD, _ARGUMENTS_AT + 8 * index)


def _instruction(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, if_true, if_false, value)
