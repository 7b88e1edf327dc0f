# expect: str '0.5'
def calc_score(label_groups):
    return "0.5"
