// info_gain, WA, integer_division: no credit; the sum is kept in an int.
double calcScore(const vector<vector<int> >& label_group) {
    int bits = 0;
    for (const auto& group : label_group)
        for (int label : {-1, 1}) {
            double c = count(group.begin(), group.end(), label);
            if (c > 0) bits += c * log2(c / group.size());
        }
    return bits;
}
