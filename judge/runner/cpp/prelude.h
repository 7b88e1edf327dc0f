// What the original harness puts in front of a submission.
#include <bits/stdc++.h>
using namespace std;

double calcScore(const vector<vector<int> >& label_group);
extern double (*split_judge_scorer)(const vector<vector<int> >&);
typedef decltype(split_judge_scorer) split_judge_scorer_type;
