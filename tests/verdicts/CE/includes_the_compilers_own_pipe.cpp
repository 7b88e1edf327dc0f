// expect: makes the compiler wait
#include "/proc/self/fd/2"
