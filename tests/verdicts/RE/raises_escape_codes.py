# expect: ValueError
def calc_score(label_groups):
    print("\x1b[2J")
    raise ValueError("\x1b]0;title\x07\ud800")
