#include "../case.h"

static volatile int other, never;
KEPT void work(int x) {
    sink = x;
    if (x & 3)
        sink = 1;
    else
        other = 2;
    if (sink < 0)
        never = 3;
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i);
}
