# info_gain: empties the lists that it is given, and prints as it goes.
import math


def calc_score(label_groups):
    score = rows = 0
    while label_groups:
        group, counts = label_groups.pop(), {}
        size = len(group)
        while group:
            label = group.pop()
            counts[label] = counts.get(label, 0) + 1
        print("counts:", counts)
        score += sum(c * math.log(c / size, 2) for c in counts.values())
        rows += size
    return score / rows
