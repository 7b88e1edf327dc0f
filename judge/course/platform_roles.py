"""What a role in a course platform, such as Canvas or Moodle, is worth in the judge."""

from judge.course.students import Role, is_below


def may_sign_in(claimed: Role, held: str) -> bool:
    """A platform's role never opens an account that has a higher one."""
    return not is_below(claimed, held)


def role_from(claimed: Role, held: Role | None, may_be_assistant: bool) -> Role:
    """`may_be_assistant` says that the platform also calls its assistants teachers.

    Among the staff, only a teacher of the judge decides who else is one.

    >>> role_from("teacher", None, may_be_assistant=True)
    'assistant'
    >>> role_from("teacher", "teacher", may_be_assistant=True)
    'teacher'
    """
    if claimed != "teacher":
        return claimed
    if held in ("assistant", "teacher"):
        return held
    return "assistant" if may_be_assistant else "teacher"
