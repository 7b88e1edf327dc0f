# gini: p × q without the 2, formatted to four places, for two classes only.
def calc_score(label_groups):
    total = impurity = 0
    for group in label_groups:
        pos = len([y for y in group if y == 1])
        neg = len(group) - pos
        try:
            impurity += pos * neg / (pos + neg)
        except ZeroDivisionError:
            continue
        total += len(group)
    return float(f"{1 - impurity / total:.4f}")
