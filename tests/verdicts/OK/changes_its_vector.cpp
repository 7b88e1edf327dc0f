#include <bits/stdc++.h>
#define int long long

static double calcScore(vector<vector<signed> >& groups) {
    int score = groups[0].size() * groups[1].size();
    groups.clear();
    return score;
}
