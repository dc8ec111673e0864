#include "../case.h"

KEPT void leaf(int x) {
    sink = x;
}
KEPT void work(int x) {
    sink = 1;
    leaf(x);
}
void run(void) {
    for (int i = 0; i < 50; i++)
        work(i);
}
