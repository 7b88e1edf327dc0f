# expect: None
# expect: without `return`
def calc_score(label_groups):
    max(map(len, label_groups))
