/* A reader of ext103 with five planted bugs, each on the lines marked with its name. -DMEND_NAME
 * takes the first out. No seed reaches the last two.
 *
 *   NAME    a name index is not checked. Any caller and any depth of inlinees can meet it.
 *   CUTOFF  the cutoffs overflow an array.
 *   MEAN    a division by zero, in the same function.
 *   SYMBOL  a long name in a compressed symbol list overflows a buffer, on one of two lines.
 *   TARGET  a null pointer, for a record of an inlinee that has 200 call targets or more. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct input {
    const uint8_t *at, *end;
    bool failed;
};

struct profile {
    size_t *name_sizes;
    uint64_t names, sum;
};

static uint64_t number(struct input *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; in->at < in->end && shift < 64; shift += 7) {
        value |= (uint64_t)(*in->at & 0x7f) << shift;
        if (*in->at++ < 0x80)
            return value;
    }
    in->failed = true;
    return 0;
}

static size_t string(struct input *in) {
    const uint8_t *start = in->at, *nul = memchr(start, 0, (size_t)(in->end - start));
    in->failed |= !nul;
    in->at = nul ? nul + 1 : in->end;
    return nul ? (size_t)(nul - start) : 0;
}

static void read_name(struct profile *p, struct input *in) {
    uint64_t index = number(in);
#ifdef MEND_NAME
    in->failed |= p->name_sizes && index >= p->names;
#endif
    if (!in->failed && p->name_sizes)
        p->sum += p->name_sizes[index]; /* NAME */
}

static void read_summary(struct profile *p, struct input *in) {
    uint64_t fields[5], cutoffs[16];
    for (int i = 0; i < 5; i++)
        fields[i] = number(in);
    uint64_t count = number(in);
    for (uint64_t i = 0; i < count && !in->failed; i++) {
        cutoffs[i] = number(in); /* CUTOFF */
        p->sum += cutoffs[i] + number(in);
        p->sum += number(in);
    }
    if (!in->failed)
        p->sum += fields[0] / fields[4]; /* MEAN */
}

static void read_names(struct profile *p, struct input *in) {
    uint64_t count = number(in);
    if (p->name_sizes || count == 0 || count > (uint64_t)(in->end - in->at))
        return;
    p->name_sizes = calloc(count, sizeof *p->name_sizes);
    for (p->names = 0; p->name_sizes && p->names < count; p->names++)
        p->name_sizes[p->names] = string(in);
}

static void read_symbols(struct profile *p, struct input *in) {
    char name[400];
    while (in->at < in->end) {
        const uint8_t *start = in->at;
        size_t size = string(in);
        memcpy(name, start, size); /* SYMBOL */
        name[size] = 0;            /* SYMBOL */
        p->sum += strlen(name);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void read_body(struct profile *p, struct input *in, unsigned depth) {
    read_name(p, in);
    p->sum += number(in);
    for (uint64_t records = number(in); records && !in->failed; records--) {
        for (int i = 0; i < 3; i++)
            p->sum += number(in);
        uint64_t targets = number(in), *hottest = targets < 200 ? &p->sum : NULL;
        for (; targets && !in->failed; targets--) {
            read_name(p, in);
            p->sum += number(in);
        }
        if (depth > 0 && !in->failed)
            *hottest += 1; /* TARGET */
    }
    for (uint64_t inlinees = number(in); inlinees && !in->failed && depth < 50; inlinees--) {
        p->sum += number(in);
        p->sum += number(in);
        read_body(p, in, depth + 1);
    }
}

static bool read_section(struct profile *p, uint64_t type, uint64_t flags, struct input in) {
    static uint8_t plain[1 << 16];
    if (flags & 1 && in.at < in.end) {
        uint64_t plain_size = number(&in), packed_size = number(&in);
        uLongf size = sizeof plain;
        if (packed_size != (uint64_t)(in.end - in.at) ||
            uncompress(plain, &size, in.at, packed_size) != Z_OK || size != plain_size)
            return false;
        in = (struct input){plain, plain + size, false};
    }
    if (type == 1)
        read_summary(p, &in);
    if (type == 2 && flags >> 32 == 0)
        read_names(p, &in);
    if (type == 3 && flags & 1)
        read_symbols(p, &in);
    while (type == 32 && in.at < in.end && !in.failed) {
        p->sum += number(&in);
        read_body(p, &in, 0);
    }
    return !in.failed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t count, table[16][4]; /* type, flags, offset and size */
    if (size < 18 || memcmp(data, "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x67", 10) != 0)
        return 0;
    memcpy(&count, data + 10, sizeof count);
    if (count > 16 || 18 + 32 * count > size)
        return 0;
    memcpy(table, data + 18, 32 * count);
    /* The sections must fill the rest of the file. */
    uint64_t filled = 18 + 32 * count;
    for (uint64_t i = 0; i < count; filled += table[i++][3])
        if (table[i][2] < 18 + 32 * count || table[i][2] > size || table[i][3] > size - table[i][2])
            return 0;
    struct profile p = {0};
    bool sound = filled == size;
    for (uint64_t i = 0; i < count && sound; i++) {
        const uint8_t *start = data + table[i][2];
        sound = read_section(&p, table[i][0], table[i][1],
                             (struct input){start, start + table[i][3], false});
    }
    free(p.name_sizes);
    return 0;
}
