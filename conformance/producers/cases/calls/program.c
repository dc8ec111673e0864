#include "../case.h"

KEPT void leaf(int x) {
    sink = x;
}
KEPT void work(int x) {
    leaf(x);
    sink = 1;
    if (x < 20)
        leaf(2);
    sink = 2;
}
void run(void) {
    for (int i = 0; i < 50; i++)
        work(i);
}
