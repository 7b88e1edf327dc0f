# expect: no answer in 3 s
# expect: in calc_score
# expect: calc_score([[1], [-1]])
def calc_score(label_groups):
    while True:
        pass
