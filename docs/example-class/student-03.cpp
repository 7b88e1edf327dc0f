// Right, in C++.
double calcScore(const vector<vector<int> >& label_group) {
    double rows = 0, bits = 0;
    for (const vector<int>& group : label_group) {
        rows += group.size();
        for (int label : {-1, 1}) {
            double n = count(group.begin(), group.end(), label);
            if (n > 0) bits -= n * log2(n / group.size());
        }
    }
    return -bits / rows;
}
