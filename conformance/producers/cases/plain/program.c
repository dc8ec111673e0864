#include "../case.h"

KEPT void often(void) {
    sink = 1;
}
KEPT void seldom(void) {
    sink = 2;
}
void run(void) {
    for (int i = 0; i < 20; i++) {
        often();
        often();
        seldom();
        often();
    }
}
