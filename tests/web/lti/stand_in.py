"""A course platform on loopback, with the habits of Moodle or of Canvas. It can also misbehave."""

import json
import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import urlopen

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULT = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
CANVAS = "https://canvas.instructure.com/lti/submission"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    "student": [f"{ROLE}#Learner"],
    "assistant": [f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"],
    "teacher": [f"{ROLE}#Instructor"],
    "observer": [f"{ROLE}#Mentor"],
}
HANG, TRICKLE, FLOOD, THROTTLE, SWALLOW = "hang", "trickle", "flood", "throttle", "swallow"
"""Mishaps. The last does what was asked, and then drops the connection."""


@cache
def key(name):
    return rsa.generate_private_key(65537, 2048)


class Refused(Exception):
    pass


def require(condition, status, text):
    if not condition:
        raise Refused(status, text)


class StandIn:
    """A browser takes `localhost` for another site than the judge's 127.0.0.1."""

    def __init__(self, kind="moodle"):
        self.kind, self.client_id, self.key_id = kind, secrets.token_hex(6), secrets.token_hex(6)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.platform, self.ended = self, threading.Event()
        self.url = f"http://localhost:{self._server.server_port}"
        self.issuer = self.url if kind == "moodle" else "https://canvas.invalid"
        self.tool, self.tool_key, self.scopes = None, None, {SCORE, RESULT, ROSTER}
        self.users, self.items, self.cells, self.hints, self.tokens = {}, {}, {}, {}, {}
        self.requests, self.scores, self.mishaps, self.connections = [], [], {}, 0
        self.is_concluded, self.token_seconds, self.next_page = False, 3600, f"{self.url}/members"
        self._one_at_a_time = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.ended.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        """As its administrator would give them to the teacher."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        if self.kind == "moodle":
            urls["login_url"] += "/mod/lti/auth.php"
        return urls | {"addresses": self.url, "issuer": self.issuer, "client_id": self.client_id}

    def add_tool(self, site, public_key):
        """By hand, with a pasted key."""
        self.tool_key = public_key
        self.tool = {
            "initiate_login_uri": f"{site}/lti/login",
            "redirect_uris": [f"{site}/lti/launch"],
            TOOL: {
                "target_link_uri": f"{site}/lti/launch",
                "messages": [{"target_link_uri": f"{site}/lti/choose"}],
                "claims": ["name", "email"],
                "https://canvas.instructure.com/lti/privacy_level": "public",
            },
        }

    def enrol(self, id, role="student", **details):
        """Its own id for them is `u-` and the roster's."""
        own = {"user_id": f"u-{id}", "name": f"Name {id}", "lis_person_sourcedid": id}
        own |= {"ext_user_username": id} if self.kind == "moodle" else {}
        self.users[id] = own | {"roles": ROLES[role]} | details

    def add_item(self, name, total=10, **details):
        self.items[name] = {"custom": {"assignment": name}, "total": total, "title": name} | details

    def grades(self, item="hw1"):
        cells = [(id, self.cells.get((item, u["user_id"]), {})) for id, u in self.users.items()]
        return {id: cell["grade"] for id, cell in cells if cell.get("grade") is not None}

    def type_grade(self, id, grade, item="hw1"):
        self.cells.setdefault((item, f"u-{id}"), {"at": 0, "submissions": 0})["grade"] = grade

    def fail(self, path, *mishaps):
        """The next requests get these: a mishap, a status, or a status with headers."""
        self.mishaps.setdefault(path, deque()).extend(mishaps)

    def count(self, path):
        return self.requests.count(path)

    # A launch.

    def login_request(self, user, item=None):
        """With no item, it asks for deep linking."""
        self.hints[hint := secrets.token_hex(8)] = item
        target = self.tool[TOOL] if item else self.tool[TOOL]["messages"][0]
        hints = {"login_hint": user, "lti_message_hint": hint}
        whose = {"iss": self.issuer, "client_id": self.client_id}
        return hints | whose | {"target_link_uri": target["target_link_uri"]}

    def claims(self, asked):
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        fixed |= {"prompt": "none", "client_id": self.client_id}
        require(fixed.items() <= asked.items(), 400, "invalid_request")
        require(asked["redirect_uri"] in self.tool["redirect_uris"], 400, "wrong redirect")
        require(asked["lti_message_hint"] in self.hints, 400, "the hint was used")
        item, user = self.hints.pop(asked["lti_message_hint"]), self.users[asked["login_hint"]]
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": self.client_id, "iat": now, "exp": now + 60}
        claims |= {"nonce": asked["nonce"], "sub": user["user_id"], LTI + "roles": user["roles"]}
        claims |= {LTI + "version": "1.3.0", LTI + "deployment_id": "7"}
        claims[LTI + "context"] = {"id": "c1", "title": "Machine Learning"}
        claims["https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"] = {
            "context_memberships_url": f"{self.url}/members"
        }
        if self._shares_names():
            claims |= {"name": user["name"], "email": user.get("email")}
            claims[LTI + "lis"] = {"person_sourcedid": user["lis_person_sourcedid"]}
            claims[LTI + "ext"] = {"user_username": user.get("ext_user_username")}
        if not item:
            settings = {"deep_link_return_url": f"{self.url}/chosen", "data": "opaque"}
            kind = {LTI + "message_type": "LtiDeepLinkingRequest"}
            return claims | kind | {LINKING + "deep_linking_settings": settings}
        query = "?type_id=7" if self.kind == "moodle" else ""
        return claims | {
            LTI + "message_type": "LtiResourceLinkRequest",
            LTI + "resource_link": {"id": item, "title": self.items[item]["title"]},
            LTI + "custom": self.items[item]["custom"],
            GRADES: {
                "scope": [*self.scopes - {ROSTER}],
                "lineitem": f"{self.url}/items/{item}{query}",
            },
        }

    def signed(self, claims, key_name="platform", algorithm="RS256"):
        return jwt.encode(claims, key(key_name), algorithm, {"kid": self.key_id})

    def _shares_names(self):
        if self.kind == "moodle":
            return "name" in self.tool[TOOL]["claims"]
        return self.tool[TOOL].get("https://canvas.instructure.com/lti/privacy_level") == "public"

    def _from_tool(self, token, audience):
        if not self.tool_key:
            with urlopen(self.tool["jwks_uri"], timeout=30) as reply:
                keys = jwt.PyJWKSet.from_json(reply.read())
            self.tool_key = keys[jwt.get_unverified_header(token)["kid"]].key
        try:
            whose = {"audience": audience, "issuer": self.client_id}
            return jwt.decode(token, self.tool_key, ["RS256"], {"require": ["exp"]}, **whose)
        except jwt.PyJWTError as error:
            raise Refused(400, f"invalid_client: {error}") from None

    # Its addresses. Each gives JSON or a page, and may add headers to `request.extra`.

    def on_course(self, request):
        asked = self.login_request(request.query["user"], request.query.get("item"))
        form = _posted(self.tool["initiate_login_uri"], asked, 'target="tool"')
        return f'<h1>Machine Learning</h1><iframe name="tool" style="{_FRAME}"></iframe>{form}'

    def on_admin(self, request):
        query = {"openid_configuration": f"{self.url}/configuration", "registration_token": "once"}
        source = escape(f"{request.query['address']}?{urlencode(query)}")
        listen = "<script>onmessage = event => document.title = event.data.subject</script>"
        return f'{listen}<iframe name="tool" style="{_FRAME}" src="{source}"></iframe>'

    def on_configuration(self, request):
        require(self.kind == "moodle" or request.bearer == "once", 401, "no registration token")
        names = {"authorization_endpoint": "login", "token_endpoint": "token", "jwks_uri": "keys"}
        names["registration_endpoint"] = "register"
        urls = {name: f"{self.url}/{path}" for name, path in names.items()}
        server = {"authorization_server": "canvas.invalid"} if self.kind == "canvas" else {}
        about = "https://purl.imsglobal.org/spec/lti-platform-configuration"
        return urls | server | {"issuer": self.issuer, about: {"product_family_code": self.kind}}

    def on_register(self, request):
        require(request.bearer == "once" and not self.tool, 401, "token_already_used")
        tool = json.loads(request.body)
        require(tool["token_endpoint_auth_method"] == "private_key_jwt", 400, "method")
        placement = {"canvas": "assignment_selection", "moodle": "ContentArea"}[self.kind]
        require(tool[TOOL]["messages"][0]["placements"] == [placement], 422, "placements")
        self.tool, self.scopes = tool, set(tool["scope"].split())
        return tool | {"client_id": self.client_id}

    def on_keys(self, request):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key("platform").public_key(), as_dict=True)
        return {"keys": [public | {"kid": self.key_id}]}

    def on_login(self, request):
        answer = {"id_token": self.signed(self.claims(request.query))}
        return _posted(request.query["redirect_uri"], answer | {"state": request.query["state"]})

    def on_chosen(self, request):
        answer = self._from_tool(request.form["JWT"], self.issuer)
        require(answer[LTI + "message_type"] == "LtiDeepLinkingResponse", 400, "type")
        require(
            (answer[LINKING + "data"], answer[LTI + "deployment_id"]) == ("opaque", "7"), 400, ""
        )
        [item] = answer[LINKING + "content_items"]
        self.add_item(item["custom"]["assignment"], item["lineItem"]["scoreMaximum"], **item)
        return "<h1>Added</h1>"

    def on_token(self, request):
        assertion = self._from_tool(request.form["client_assertion"], f"{self.url}/token")
        require(assertion["sub"] == self.client_id and assertion["jti"], 400, "invalid_client")
        scopes = self.scopes & set(request.form["scope"].split())
        self.tokens[token := secrets.token_hex(8)] = scopes, time.time() + self.token_seconds
        return {"access_token": token, "expires_in": self.token_seconds, "scope": " ".join(scopes)}

    def _require_scope(self, request, scope):
        scopes, ends_at = self.tokens.get(request.bearer, ((), 0))
        require(scope in scopes and time.time() < ends_at, 401, "invalid token")

    def on_members(self, request):
        self._require_scope(request, ROSTER)
        start, users = int(request.query.get("from", 0)), list(self.users.values())
        if start + 50 < len(users):
            first = f'<{self.url}/members>; rel="first"'
            request.extra["Link"] = f'{first}, <{self.next_page}?from={start + 50}>; rel="next"'
        members = users[start : start + 50]
        if self.kind == "moodle":
            members = [
                u | {"roles": [r.removeprefix(f"{ROLE}#") for r in u["roles"]]} for u in members
            ]
        return {"members": members}

    def on_results(self, request):
        self._require_scope(request, RESULT)
        name, user = request.path.split("/")[2], request.query["user_id"]
        require(name in self.items, 404, "no such line item")
        require(self.kind == "canvas" or request.query["type_id"] == "7", 400, "no type")
        if (grade := self.cells.get((name, user), {}).get("grade")) is None:
            return [{"userId": user}] if self.kind == "moodle" else []
        return [{"userId": user, "resultScore": grade, "resultMaximum": self.items[name]["total"]}]

    def on_items(self, request):
        require(self._one_at_a_time.acquire(False), 403, _THROTTLED)
        try:
            self._require_scope(request, SCORE)
            _, _, name, last = urlsplit(request.path).path.split("/")
            require(name in self.items and last == "scores", 404, "no such line item")
            require(request.headers["Content-Type"].endswith("lis.v1.score+json"), 400, "type")
            score = json.loads(request.body)
            self._take(request, name, score)
            self.scores.append(score)
            return {}
        finally:
            self._one_at_a_time.release()

    def _take(self, request, name, score):
        item, at = self.items[name], datetime.fromisoformat(score["timestamp"]).timestamp()
        cell = self.cells.setdefault((name, score["userId"]), {"at": 0, "submissions": 0})
        students = [u["user_id"] for u in self.users.values() if u["roles"] == ROLES["student"]]
        share = None
        if score["gradingProgress"] == "FullyGraded" and "scoreGiven" in score:
            share = score["scoreGiven"] / score["scoreMaximum"]
        if self.kind == "moodle":
            require(request.query == {"type_id": "7"}, 400, "no type")
            require(not item.get("is_foreign"), 403, "Line item does not exist.")
            require(score["userId"] in students, 400, "Incorrect score received")
            require(int(at) > int(cell["at"]), 409, "Refusing score with an earlier timestamp")
            share = share and min(share, 1)
        else:
            require(not item.get("is_foreign"), 412, "a line item of another tool")
            require(not self.is_concluded, 422, "The course is concluded")
            require(score["userId"] in students, 422, "User not found in course")
            require(not item.get("is_unpublished"), 422, "This assignment is still unpublished")
            require(at >= cell["at"], 400, "Provided timestamp before last updated timestamp")
            require((share or 0) >= 0, 422, "ScoreGiven must be greater than or equal to 0")
            if score.get(CANVAS, {}).get("new_submission", True):
                require(cell["submissions"] < item.get("attempts", 99), 422, "No attempts left")
                cell["submissions"] += 1
                cell["submitted_at"] = score.get("submission", {}).get("submittedAt")
        cell |= {"at": at, "grade": share and round(share * item["total"], 6)}


_THROTTLED = "403 Forbidden (Rate Limit Exceeded)"
_FRAME = "width: 100%; height: 600px; border: 1px solid gray"


def _posted(address, fields, more=""):
    inputs = "".join(
        f'<input type="hidden" name="{n}" value="{escape(v)}">' for n, v in fields.items()
    )
    form = f'<form method="post" action="{escape(address)}" {more}>{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self):
        self.server.platform.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self._handle(self.server.platform)

    do_POST = do_GET

    def _handle(self, platform):
        address, self.extra = urlsplit(self.path), {}
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.query, self.form = dict(parse_qsl(address.query)), dict(parse_qsl(self.body))
        self.bearer = self.headers.get("Authorization", "").removeprefix("Bearer ")
        name = "results" if address.path.endswith("/results") else address.path.split("/")[1]
        platform.requests.append(name)
        mishap = platform.mishaps[name].popleft() if platform.mishaps.get(name) else None
        self.close_connection |= mishap in (HANG, TRICKLE, SWALLOW)
        if mishap == HANG:
            platform.ended.wait(60)
        elif mishap == TRICKLE:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
            for _ in range(1200):
                if platform.ended.wait(0.05):
                    break
                self.wfile.write(b"x")
        elif mishap == FLOOD:
            self._answer(200, " " * (9 << 20))
        elif mishap == THROTTLE:
            self._answer(403, _THROTTLED)
        elif mishap == SWALLOW:
            getattr(platform, f"on_{name}")(self)
        elif mishap:
            status, self.extra = mishap if isinstance(mishap, tuple) else (mishap, {})
            self._answer(status, "Something went wrong")
        else:
            try:
                require(hasattr(platform, f"on_{name}"), 404, "Not found")
                self._answer(200, getattr(platform, f"on_{name}")(self))
            except Refused as refusal:
                self._answer(*refusal.args)

    def _answer(self, status, content):
        is_page = isinstance(content, str)
        body = (content if is_page else json.dumps(content)).encode()
        self.send_response(status)
        kind = "text/html" if is_page else "application/json"
        for name, value in (
            self.extra | {"Content-Type": kind, "Content-Length": len(body)}
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
