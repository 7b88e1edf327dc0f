# expect: SyntaxError
# expect: line 3
def calc_score(label_groups)
    return 0
