// info_gain: C++, with a map and natural logarithms.
double calcScore(const vector<vector<int> >& label_group) {
    double score = 0;
    int total = 0;
    for (auto& group : label_group) {
        map<int, int> seen;
        for (int label : group) seen[label]++;
        for (auto& item : seen) score += item.second * log(1.0 * item.second / group.size());
        total += group.size();
    }
    return score / total;
}
