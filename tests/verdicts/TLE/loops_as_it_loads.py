# expect: more than 0.5 s
# options: --time-limit 0.5
while True:
    score = 0


def calc_score(label_groups):
    return score
