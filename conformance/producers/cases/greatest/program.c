#include "../case.h"

KEPT void work(int x) {
    sink = x;
    sink = sink * 7 + sink * sink + (sink ^ x);
}
void run(void) {
    for (int i = 0; i < 40; i++)
        work(i);
}
