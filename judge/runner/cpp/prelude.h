// What the original harness puts in front of a submission.
#include <bits/stdc++.h>
using namespace std;

namespace split_judge {

// These are spelled out here, since a submission may `#define int long long`.
typedef vector<vector<int> > Groups;
typedef double Score;

// Fits a parameter that is a value, a reference or a reference to const.
template <class T> struct Argument {
    T& value;
    operator T&() const { return value; }
};
template <class T> Argument<T> argument(T& value) { return {value}; }

template <class T> using NotArgument = enable_if_t<!is_same<T, Argument<Groups> >::value>;

}  // namespace split_judge

split_judge::Score split_judge_call(split_judge::Groups& groups);

// The original declares calcScore, so a submission may call it above its definition. A template
// gives way to that definition, whatever its parameter, where a plain declaration would clash.
template <class T = split_judge::Groups, class = split_judge::NotArgument<T> >
double calcScore(const T& groups) {
    split_judge::Groups copy = groups;
    return split_judge_call(copy);
}
