def calc_score(label_groups):
    purity = 0.0
    for group in label_groups:
        if group:
            purity += (group.count(-1) ** 2 + group.count(1) ** 2) / len(group)
    return purity
