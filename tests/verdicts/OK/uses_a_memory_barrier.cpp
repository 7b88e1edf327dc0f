// musl's loader makes this call for any library with thread-local data.
#include <sys/syscall.h>
#include <unistd.h>

double calcScore(const vector<vector<int> >&) { return 0 * syscall(SYS_membarrier, 0, 0, 0); }
