/* What the parts of the reader of the GCC format share. */
#ifndef SPROF42_GCC_FIELDS_H
#define SPROF42_GCC_FIELDS_H

#include "formats/gcc/gcc.h"
#include "formats/shared/decoder.h"

/* The bits of each element of decoder.hidden_names. */
enum {
    HIDDEN_BY_NAME = 1 << 0, /* a later name is the same up to its first dot */
    HIDDEN_BY_FILE = 1 << 1, /* a later path has the same base name as this name's */
};

/* The length of a list whose items take at least `each` bytes; 0 if the bytes left are too few. */
static inline size_t gcc_count(struct cursor *c, const char *field, size_t each) {
    const uint8_t *start = c->pos;
    uint32_t count = cursor_u32(c, field);
    return cursor_holds(c, start, field, count, each) ? count : 0;
}

static inline void gcc_expect(struct cursor *c, const char *field, uint32_t expected) {
    struct place place = cursor_place(c, c->pos);
    uint32_t found = cursor_u32(c, field);
    if (found == expected || !cursor_ok(c))
        return;
    report(c->findings, RULE_GCOV_TAG, place, "%s is 0x%" PRIx32 ", expected 0x%" PRIx32 "%s",
           field, found, expected,
           found == GCOV_TAG_SUMMARY ? ": this is the layout of version 3 under another label"
                                     : "");
    cursor_stop(c);
}

/* For a word that means nothing, but has a canonical value. */
static inline void gcc_judge_word(const struct cursor *c, const uint8_t *at, const char *field,
                                  uint32_t found, uint32_t expected) {
    if (found != expected && cursor_ok(c))
        report(c->findings, RULE_GCOV_LAYOUT, cursor_place(c, at),
               "%s is %" PRIu32 ", expected %" PRIu32, field, found, expected);
}

/* Reads the part that lists the names, and in version 3 their files. */
INTERNAL void gcc_read_strings(struct decoder *d, struct cursor *c);
/* Once the functions are read: forgets the files of the names that they do not use. */
INTERNAL void gcc_settle_files(struct decoder *d);

#endif
