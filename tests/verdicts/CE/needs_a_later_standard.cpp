// expect: submissions are compiled as C++14
double calcScore(const vector<vector<int> >& groups) {
    return clamp<double>(groups[0].size(), 0, 1);
}
