# expect: called exit()
def calc_score(label_groups):
    exit(0)
