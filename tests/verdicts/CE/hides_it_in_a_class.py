# expect: top level
class Solution:
    def calc_score(self, label_groups):
        return 0
