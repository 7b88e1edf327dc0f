from datetime import timedelta

import pytest

from tests.web.lti.stand_in import StandIn


@pytest.fixture
def platform(request):
    with StandIn(getattr(request, "param", "canvas")) as running:
        yield running


@pytest.fixture
def unlinked(tmp_path, platform, monkeypatch):
    from tests.web.lti.linked import Linked, new_key, new_site, sender

    monkeypatch.setattr("judge.web.lti.signing_key._new_key", new_key)
    monkeypatch.setattr("judge.web.lti.services._keys", {})  # A port may be used again.
    if platform.kind == "canvas":  # Only Moodle needs the wait.
        monkeypatch.setattr(sender, "BETWEEN_SCORES", timedelta(milliseconds=2))
    with new_site(tmp_path) as site:
        yield Linked(site, platform)


@pytest.fixture
def lti(unlinked):
    unlinked.add_by_hand()
    unlinked.link()
    return unlinked
