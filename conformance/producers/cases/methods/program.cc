#include "../case.h"

struct Tally {
    inline void add(int x) __attribute__((always_inline));
    void work(int x);
};
inline void
Tally::add(int x)
{
    sink = x;
}
KEPT void
Tally::work(int x)
{
    sink = 1;
    if (x < 20)
        add(x);
}
extern "C" void run() {
    Tally tally;
    for (int i = 0; i < 50; i++)
        tally.work(i);
}
