// expect: segmentation fault
// expect: a = {{1, -1}, {}};
// expect: empty group is the cause
double calcScore(const vector<vector<int> >& groups) {
    return vector<int>(groups[1])[0];
}
