#include "../case.h"

INLINED void inner(int x) {
    sink = x;
}
INLINED void middle(int x) {
    sink = 5;

    if (x & 1)
        inner(x);
}
KEPT void work(int x) {
    inner(7);
    if (x < 40)
        middle(x);
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i);
}
