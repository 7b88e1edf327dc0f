import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from judge.cli.api_client import ApiClient
from judge.support.errors import InputError
from tests.raising import raises


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"asked": self.path}).encode())


@pytest.fixture
def address():
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_token_never_goes_to_a_proxy_in_the_clear(address, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{address}")
    monkeypatch.setenv("no_proxy", "")
    # A proxy is asked for a whole address, and a server only for a path.
    assert ApiClient(f"http://{address}", "token", None).call("x") == {"asked": "/api/x"}


def test_a_mistyped_fingerprint_is_not_blamed_on_the_server(address):
    with raises(InputError, "certificate.fingerprint_form"):
        ApiClient(address, "token", "12:34").call("x")
