// gain_ratio: C++ in single precision, for two classes only.
#include <cmath>
#include <vector>
static float term(float p) { return p > 0 ? -p * log2f(p) : 0; }
static float entropy(float pos, float n) { return n ? term(pos / n) + term((n - pos) / n) : 0; }

double calcScore(const vector<vector<int> >& label_group) {
    float n = 0, all_pos = 0, after = 0, iv = 0;
    for (size_t i = 0; i < label_group.size(); i++) n += label_group[i].size();
    for (size_t i = 0; i < label_group.size(); i++) {
        float size = label_group[i].size(), pos = 0;
        for (int label : label_group[i]) pos += label == 1;
        all_pos += pos;
        after += size / n * entropy(pos, size);
        iv += term(size / n);
    }
    return iv < 1e-6 ? 0 : (entropy(all_pos, n) - after) / iv;
}
