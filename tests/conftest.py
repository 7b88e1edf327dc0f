import gc
import os
import tempfile

import pytest

from judge.language.extract import compile_translation
from judge.language.translation import TRANSLATIONS
from judge.support.machine import core_count

SLOWEST_FIRST = ("verdicts", "lti", "web", "harness", "cli", "runner", "course", "checking")

# Whatever the machine's language is, here and in every process that a test starts.
os.environ["JUDGE_LANGUAGE"] = "en"
# The threads of numerical libraries spin on cores that other tests need.
os.environ["OMP_NUM_THREADS"] = "1"
# As in the command: the judge makes many objects and almost no cycles.
gc.set_threshold(50_000)

# Installing compiled them, but the checkout may have changed since.
for source in TRANSLATIONS.glob("*.po"):
    compiled = source.with_suffix(".mo")
    if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
        compile_translation(source.stem)


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's processes inherit it.
        cache = tempfile.TemporaryDirectory(prefix="judge-tests-")
        config.add_cleanup(cache.cleanup)
        os.environ["JUDGE_TEST_CACHE"] = cache.name


def pytest_xdist_auto_num_workers():
    """Many tests wait for a server or a time limit, so more processes keep the cores busy."""
    return core_count() + 2


def pytest_collection_modifyitems(items):
    """Each process takes one file at a time. With the quick files last, all end together."""
    places = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


def pytest_collection_finish():
    gc.freeze()  # Otherwise every collection of garbage searches all that has been imported.


@pytest.fixture
def no_diagnosis(monkeypatch):
    """For tests of many runs that never read why one failed, which takes longer than the run."""
    monkeypatch.setattr("judge.checking.failed_run.explain_failed_run", lambda *_: None)
