#include "../case.h"

static volatile int other;
KEPT void work(int x) {
    if (x & 3) sink = 1; else { other = 2; other = x; }
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i);
}
