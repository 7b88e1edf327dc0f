// Scorers to embed in the original harness, chosen by $SCORER. Each has a twin in Python: in
// scorers.py, or among the shipped submissions. A digest of every call goes to standard error.
typedef const vector<vector<int> >& Groups;

long setting(const char* name) { return atol(getenv(name)); }

// The harness fixes its seed and its number of folds. These reach into the lines that follow.
#define srand(seed) srand(setting("SEED"))
#define crossValidate(data, types, folds) crossValidate(data, types, FOLDS_##folds)
#define FOLDS_int int
#define FOLDS_10 setting("FOLDS")

struct Log {
    long calls = 0, limit = setting("MAX_CALLS");
    unsigned long digest = 1;  // Adler-32 of the labels as signed bytes, with a 0 after each group.
    void add(unsigned char byte) {
        unsigned long low = ((digest & 0xFFFF) + byte) % 65521;
        digest = ((digest >> 16) + low) % 65521 << 16 | low;
    }
    ~Log() { fprintf(stderr, "%ld %lu\n", calls, digest); }
} calls;

struct Tally {
    long negatives, positives;
    long size() const { return negatives + positives; }
};

Tally tally(const vector<int>& group) {
    long positives = count(group.begin(), group.end(), 1);
    return {long(group.size()) - positives, positives};
}

double entropy(Tally t) {
    double bits = 0;
    for (double n : {t.negatives, t.positives})
        if (n) bits -= n / t.size() * log2(n / t.size());
    return bits;
}

double gini(Tally t) {
    if (!t.size()) return 0;
    return 1 - double(t.negatives * t.negatives + t.positives * t.positives) / (t.size() * t.size());
}

double calcScore(Groups groups) {
    if (++calls.calls > calls.limit) _Exit(9);  // It is recursing without end.
    long weighted = 0;
    for (auto& group : groups) {
        for (size_t i = 0; i < group.size(); ++i) {
            calls.add(group[i]);
            weighted += (group[i] + 2) * (i + 1);
        }
        calls.add(0);
    }
    Tally a = tally(groups[0]), b = tally(groups[1]);
    Tally all = {a.negatives + b.negatives, a.positives + b.positives};
    double size = all.size();
    auto gain = [&](double (*impurity)(Tally)) {
        return impurity(all) - impurity(a) * (a.size() / size) - impurity(b) * (b.size() / size);
    };
    auto most = [](Tally t) { return max(t.negatives, t.positives); };
    bool two_sided = a.size() && b.size();

    static const string name = getenv("SCORER");
    if (name == "info_gain") return gain(entropy);
    if (name == "gini") return gain(gini);
    if (name == "gain_ratio") return two_sided ? gain(entropy) / entropy({a.size(), b.size()}) : 0;
    if (name == "misclassification") return (most(a) + most(b) - most(all)) / size;
    if (name == "starter") return 0;
    if (name == "by_order") return weighted % 7 + two_sided;
    if (name == "stateful") return calls.calls * calls.calls % 11;
    if (name == "infinite") return a.positives % 3 == 1 && two_sided ? INFINITY : -INFINITY;
    abort();
}
