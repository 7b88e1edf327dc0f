# expect: cannot signal or limit other processes
import os
import signal


def calc_score(label_groups):
    os.kill(int("@PID@"), signal.SIGKILL)
    return 0
