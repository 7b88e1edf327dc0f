"""`judge doctor`: what confinement holds on this machine."""

import click

from judge.cli.output import show
from judge.language.translation import _
from judge.runner.confinement import FULL, UNPRIVILEGED_USER
from judge.support.terminal import width_of
from judge.verdicts import Verdict


@click.command("doctor")
def command() -> int:
    """Try each guard on files made for the purpose, and print what holds here."""
    from judge.runner.confinement.guard_trials import try_guards
    from judge.runner.confinement.status import available_confinement

    confinement = available_confinement()
    show(_("Confinement: {name}").format(name=confinement) + "\n")
    words, failures = {True: _("ok"), False: _("FAILS"), None: "-"}, 0
    for claim, holds, remark in try_guards():
        padding = " " * max(1, 6 - width_of(words[holds]))
        first_line = remark.partition("\n")[0]
        show(f"  {words[holds]}{padding}{claim} {first_line}".rstrip())
        failures += holds is False
    unexpected = failures and confinement == FULL
    show("\n" + (_("Something is wrong here.") if unexpected else _advice(confinement)))
    return (Verdict.IE if failures else Verdict.OK).exit_status


def _advice(confinement: str) -> str:
    if confinement == FULL:
        return _("Submissions are confined. You can grade a class here.")
    if confinement == UNPRIVILEGED_USER:
        return _(
            "This kernel has no Landlock, so a submission can read whatever every user can. "
            "Before you grade a class here, close its folders to other users (chmod 700)."
        )
    return _(
        "Submissions are not confined here, so judge only files that you trust. To grade a class, "
        "use Linux 5.13 or later: WSL 2 on Windows, or a virtual machine on macOS."
    )
