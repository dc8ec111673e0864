/* One bug for each first letter of the input. The second byte is a number that shapes it. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile int sink;
static char *volatile escaped;
static volatile int table[4];

/* NOLINTBEGIN: the faults are meant. */
static void look_up(size_t index) {
    sink = table[index];
}

static void descend(size_t depth) {
    if (depth)
        descend(depth - 1);
    else
        look_up(4);
    sink++;
}

static void ping(size_t width);
static void pong(size_t width) {
    escaped = __builtin_alloca(width);
    ping(width);
    sink++;
}
static void ping(size_t width) {
    pong(width);
    sink++;
}

static void copy_name(size_t size) {
    static const char source[256] = "name";
    char *name = escaped = malloc(8);
    memcpy(name, source, size);
    name[size] = 0;
    free(escaped);
}

/* Too many overflow the array, and none lead to a read below it. */
static void take_last(size_t count) {
    volatile char *items = malloc(8);
    for (size_t i = 0; i < count; i++)
        items[i] = 1;
    sink = items[(long)count - 1];
    free((char *)items);
}

static void assert_both(size_t number) {
    assert(number != 1);
    assert(number != 2);
}

static void leak_either(size_t number) {
    if (number == 1)
        escaped = malloc(1);
    if (number == 2)
        escaped = calloc(2, 1);
    escaped = NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t number = size > 1 ? data[1] : 0;
    switch (size > 1 ? data[0] : 0) {
    case 'i':
        look_up(number < 64 ? 4 + number : number << 36);
        break;
    case 'd':
        descend(number);
        break;
    case 'r':
        ping(number * 16);
        break;
    case 'c':
        copy_name(number);
        break;
    case 't':
        take_last(number);
        break;
    case 'a':
        assert_both(number);
        break;
    case 'l':
        leak_either(number);
        break;
    case 'u':
        escaped = malloc(1);
        sink = *escaped ? puts("") : 0;
        free(escaped);
        break;
    default:
        break;
    }
    return 0;
}
/* NOLINTEND */
