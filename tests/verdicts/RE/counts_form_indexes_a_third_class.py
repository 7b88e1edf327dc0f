# expect: IndexError
# expect: calc_scores(numpy.array(
def calc_scores(counts):
    return counts[:, 0, 2]
