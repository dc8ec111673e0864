#include "../case.h"

KEPT void work(int x) {
    sink = x;
    if (x < 20)
        sink = 1;
}
void other_name(int) __attribute__((alias("work")));
void run(void) {
    for (int i = 0; i < 50; i++)
        other_name(i);
}
