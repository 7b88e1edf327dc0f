// expect: must define double calcScore
double calc_score(const vector<vector<int> >& groups) { return 0; }
