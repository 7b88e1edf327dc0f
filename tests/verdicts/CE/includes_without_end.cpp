// expect: compiling took more than
double calcScore(const vector<vector<int> >& groups) {
    #include "/dev/urandom"
    return 0;
}
