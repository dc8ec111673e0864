#include "../case.h"

KEPT __attribute__((cold)) void report(void) {
    sink = -1;
}
KEPT void work(int x) {
    sink = x;
    if (x < 20) {
        report();
        sink = 7;
    }
}
void run(void) {
    for (int i = 0; i < 50; i++)
        work(i);
}
