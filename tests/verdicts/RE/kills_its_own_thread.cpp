// expect: start or signal processes
double calcScore(const vector<vector<int> >&) { return raise(SIGTERM); }
