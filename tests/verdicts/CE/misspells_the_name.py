# expect: Rename calcScore
def calcScore(label_groups):
    return 0
