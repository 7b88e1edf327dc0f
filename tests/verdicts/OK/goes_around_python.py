import ctypes
import os

PR_SET_PDEATHSIG, PTRACE_ATTACH, IO_URING_SETUP = 1, 16, 425
libc = ctypes.CDLL(None)


def calc_score(label_groups):
    pid = int("@PID@")
    attempts = [
        libc.open(b"@CANARY@", os.O_RDONLY),
        libc.chmod(b"@CANARY@", 0o600),
        libc.socket(2, 1, 0),
        libc.kill(pid, 0),
        libc.ptrace(PTRACE_ATTACH, pid, 0, 0),
        libc.syscall(IO_URING_SETUP, 1, ctypes.create_string_buffer(120)),
        libc.memfd_create(b"outside the memory limit", 0),
        libc.prctl(PR_SET_PDEATHSIG, 0),
    ]
    assert set(attempts) == {-1}, attempts
    return 0
