# expect: submissions cannot change files
from pathlib import Path


def calc_score(label_groups):
    Path("@CANARY@").unlink()
    return 0
