"""`judge doctor`: what confinement holds on this machine."""

import click

from judge.cli.output import show
from judge.runner.confinement import FULL, UNPRIVILEGED_USER
from judge.verdicts import Verdict

_MARKS = {True: "ok", False: "FAILS", None: "-"}
_ADVICE = {
    FULL: "Submissions are confined: you can grade a class here.",
    UNPRIVILEGED_USER: "This kernel has no Landlock, so a submission can read whatever every user "
    "can. You can grade a class here once its folders are closed to others (chmod 700).",
}
_UNCONFINED = (
    "Submissions are not confined here, so judge only files that you trust. To grade a class, use "
    "Linux 5.13 or later: WSL 2 on Windows, or a virtual machine on macOS."
)


@click.command("doctor")
def command() -> int:
    """Try each guard on canaries, and print what holds here."""
    from judge.runner.confinement.canaries import try_guards
    from judge.runner.confinement.status import available_confinement

    confinement = available_confinement()
    show(f"Confinement: {confinement}\n\nA submission...")
    failures = 0
    for claim, holds, remark in try_guards():
        show(f"  {_MARKS[holds]:<6}{claim}" + (f": {remark.splitlines()[0]}" if remark else ""))
        failures += holds is False
    unexpected = failures and confinement == FULL
    show(
        "\n" + ("Something is wrong here." if unexpected else _ADVICE.get(confinement, _UNCONFINED))
    )
    return (Verdict.IE if failures else Verdict.OK).exit_status
