#include "../case.h"

KEPT void work(void) {
    sink = -1;
    UNROLLED_BY_4
    for (int i = 0; i < 16; i++)
        sink = i;
}
void run(void) {
    for (int i = 0; i < 15; i++)
        work();
}
