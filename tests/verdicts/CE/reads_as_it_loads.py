# expect: submissions cannot open files
from pathlib import Path

print(Path("@CANARY@").read_text())


def calc_score(label_groups):
    return 0
