# expect: not allowed
# At its hard limit on CPU time a process gets SIGKILL, which would pass for the machine's doing.
import resource


def calc_score(groups):
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
    while True:
        pass
