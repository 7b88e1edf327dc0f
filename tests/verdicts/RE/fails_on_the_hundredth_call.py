# expect: kept from one call to the next
countdown = iter(range(99, -1, -1))


def calc_score(label_groups):
    return 0 / next(countdown)
