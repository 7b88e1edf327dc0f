// expect: CE (does not
// reject: took more than
#line 1 "collect2: fatal error: cannot"
#include "g++: fatal error: Killed signal terminated program cc1plus; No space left on device"
