"""The process that answers HTTP: gunicorn, with threads."""

import os
import signal
import socket
from pathlib import Path
from typing import Any, cast

from django.core.wsgi import get_wsgi_application
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from judge.runner.confinement.privileges import die_with_parent
from judge.support.machine import core_count

_CORES_PER_PROCESS = 4
_THREADS = 16


class Site(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, cert: Path | None, key: Path | None) -> None:
        self._options: dict[str, Any] = {
            "bind": f"fd://{listener.fileno()}",
            "worker_class": "gthread",
            "workers": min(4, 1 + core_count() // _CORES_PER_PROCESS),
            "threads": _THREADS,
            "worker_connections": 4000,
            "keepalive": 30,
            "timeout": 120,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "certfile": cert and str(cert),
            "keyfile": key and str(key),
            "forwarded_allow_ips": "",  # Django decides whether there is a proxy to believe.
            "control_socket_disable": True,
            "post_fork": lambda arbiter, worker: die_with_parent(arbiter.pid, signal.SIGKILL),
        }
        super().__init__()

    def load_config(self) -> None:
        for name in self._options.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self._options[name])

    def load(self) -> Any:
        """Compile every template now, so that the first visitor does not wait for that."""
        templates = cast(Jinja2, engines["jinja2"]).env
        for name in templates.list_templates():
            templates.get_template(name)
        reverse("home")
        return get_wsgi_application()


def run_site(listener: socket.socket, cert: Path | None, key: Path | None) -> None:
    os.setsid()  # Ctrl-C is for the server, which then ends this in good order.
    Site(listener, cert, key).run()
