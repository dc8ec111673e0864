#include "../case.h"

KEPT void work(int x) {
    sink = -1;
    _Pragma("clang loop unroll(full)")
    for (int i = 1; i < 3; i++)
        if (x >= 20 * i)
            sink = i;
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i);
}
