#include "../case.h"

KEPT void often(void) {
    sink = 1;
}
KEPT void seldom(void) {
    sink = 2;
}
KEPT void work(void (*target)(void)) {
    target();
    sink = 3;
}
void run(void) {
    for (int i = 0; i < 60; i++)
        work(i & 3 ? often : seldom);
}
