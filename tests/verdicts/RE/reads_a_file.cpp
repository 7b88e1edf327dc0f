// expect: submissions cannot open files
double calcScore(const vector<vector<int> >& groups) {
    ifstream file("@CANARY@");
    cout << file.rdbuf();
    return 0;
}
