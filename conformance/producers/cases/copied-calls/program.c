#include "../case.h"

KEPT void leaf(int x) {
    sink = x;
}
KEPT void work(void) {
    sink = -1;
    UNROLLED_BY_4
    for (int i = 0; i < 8; i++)
        leaf(i);
    sink = -2;
}
void run(void) {
    for (int i = 0; i < 12; i++)
        work();
}
