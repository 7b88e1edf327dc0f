"""Faults that are not the submission's. Those that are have verdicts."""


class InputError(ValueError):
    """A file or an option cannot be used. The message names the cause and what settles it."""


class JudgeError(RuntimeError):
    """The judge, or the machine that it runs on, cannot do its job."""
