from judge.course.students import named_student

__all__ = ["named_student"]
