# expect: No module named 'no_such_package'
import no_such_package


def calc_score(label_groups):
    return no_such_package.gain(label_groups)
