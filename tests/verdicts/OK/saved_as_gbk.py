# 信息增益
def calc_score(label_groups):
    return 0
