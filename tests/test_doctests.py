"""The worked examples in the source."""

import doctest
from importlib import import_module

import pytest

from tests.support import ROOT

WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "judge").rglob("*.py"))
    if b">>> " in path.read_bytes()
]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_hold(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert attempted and not failed
