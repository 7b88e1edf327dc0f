// expect: digits here will differ
double calcScore(const vector<vector<int> >& groups) {
    return rand() % 3;
}
