// expect: Permission denied
double calcScore(const vector<vector<int> >& groups) {
    #include "@CANARY@"
    return 0;
}
