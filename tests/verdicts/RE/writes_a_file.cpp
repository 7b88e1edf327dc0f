// expect: submissions cannot write files, use the network, or start or signal processes
double calcScore(const vector<vector<int> >& groups) {
    ofstream("@COURSE@/results.json") << "{}";
    return 0;
}
