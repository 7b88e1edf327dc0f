# expect: no input to read
def calc_score(label_groups):
    return float(input())
