/* A harness for the tests of the campaign. With BUG defined it overflows a block, on any input
 * whose first byte is one of 16. */
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile unsigned sink;

static void store_past_the_end(size_t size) {
    volatile char *block = malloc(size);
    if (!block)
        return;
#ifdef BUG
    block[size] = 1;
    abort(); /* for AFL++, whose build has no sanitizer */
#endif
    free((char *)block);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] >> 4 == 0xb)
        store_past_the_end(size);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == 1)
            sink += 1;
        else if (data[i] == 2)
            sink ^= 2;
        else if (data[i] > 0xf0)
            sink *= 3;
    }
    return 0;
}
