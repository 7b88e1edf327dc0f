# expect: more than 0.3 s
# options: --time-limit 0.3
def calc_score(label_groups):
    return 0 * sum(range(10**6))
