"""Saying in plain words what the kernel refused. This explains; it does not guard."""

import errno
import sys

_OPEN = "open files"
_ACTIONS = {
    _OPEN: "open os.listdir os.scandir os.chdir",
    "change files": "os.chmod os.chown os.link os.mkdir os.remove os.rename os.rmdir os.symlink "
    "os.truncate os.utime os.setxattr os.removexattr",
    "use the network": "socket.__new__ socket.getaddrinfo socket.gethostbyname",
    "start processes": "os.exec os.fork os.forkpty os.posix_spawn os.system subprocess.Popen",
    "signal or limit other processes": "os.kill os.killpg resource.prlimit",
}
_ACTION_OF = {event: action for action, events in _ACTIONS.items() for event in events.split()}
_ANYTHING = "use files, the network or other processes"


class Refusals:
    """Remembers the last thing that the submission asked of the system."""

    def __init__(self) -> None:
        self._action = _ANYTHING
        sys.addaudithook(self._notice)

    def explain(self, error: BaseException) -> str | None:
        if not isinstance(error, OSError):
            return None
        if self._action == _OPEN and (error.filename or isinstance(error, FileNotFoundError)):
            return f"submissions cannot {_OPEN}"
        refused = isinstance(error, PermissionError) or self._action == "use the network"
        if refused:
            return f"submissions cannot {_ANYTHING if self._action == _OPEN else self._action}"
        return None

    def _notice(self, event: str, arguments: object) -> None:
        if event in _ACTION_OF:
            self._action = _ACTION_OF[event]
            if event == "os.system":  # It reports a refusal only in its exit status.
                raise PermissionError(errno.EPERM, "Operation not permitted")
