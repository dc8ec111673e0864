#include "../case.h"

INLINED int bump(int x) {
    return sink = x;
}
KEPT void work(int x) {
    if (bump(x) < 20) bump(3);
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i);
}
