"""Moved to `judge.support.machine`."""

from judge.support.machine import core_count

__all__ = ["core_count"]
