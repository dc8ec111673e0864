/* What recordings say about one program, added up by the program's own addresses. */
#ifndef COUNTS_RECORDING_H
#define COUNTS_RECORDING_H

#include "program/counts/tally.h"
#include "program/include/counts.h"
#include "program/read/program.h"

/* Stands for every address that is not in the program's code. */
#define OUTSIDE UINT64_MAX

enum tally_kind {
    RANGES,    /* first and last instruction of code that ran without a jump */
    ADDRESSES, /* of samples without branch records; the pair has the address twice */
    BRANCHES,  /* from and to, of those that lead to the start of a function */
    TALLY_KINDS,
};

struct recording {
    struct pool pool;
    const struct program *program;
    enum address_base base;
    struct tally tallies[TALLY_KINDS];
    uint64_t
        seen[TALLY_KINDS]; /* the samples of each, with those that were outside and are not kept */
    struct key_table starts; /* of the program's functions */
    bool has_branch_records, has_periods;
    size_t files;
};

/* The ranges, or without branch records the addresses. */
static inline const struct tally *recording_code(const struct recording *recording) {
    return &recording->tallies[recording->has_branch_records ? RANGES : ADDRESSES];
}

/* ---- For the parsers of one file ---- */

/* Part of a line. */
struct text {
    const char *at, *end;
};

struct reading {
    struct pool *pool; /* for what is needed only until the end of the file */
    struct recording *recording;
    const struct recording_source *source;
    struct program_error *error;
    enum sprof42_status status;
    uint64_t line;
    bool has_branch_records;

    /* What is not yet in the tallies. In a batch, the processor overlaps their cache misses. */
    struct pending {
        enum tally_kind kind;
        struct tallied item;
    } pending[256];
    size_t pending_count;

    char *buffer;
    size_t capacity;
    struct text unread; /* within the buffer */
    bool at_end;
};

/* Moves what is unread to the start of the buffer, and fills the rest. */
void reading_refill(struct reading *reading);
/* Takes the next line that is neither blank nor a comment. False at the end, or after a failure. */
bool reading_line(struct reading *reading, struct text *line);
/* Keeps the first failure. It is about the current line, or if `line` is 0 about the file. */
void reading_fail(struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);
void reading_expected(struct reading *reading, struct text found, const char *expected);

/* These take something from the start of the text, or give false. */
bool text_word(struct text *text, struct text *word);
bool text_number(struct text *text, unsigned radix, uint64_t *number);
bool text_skip(struct text *text, const char *prefix);
/* Whether the text is one decimal number that is not indented. */
bool text_is_count(struct text text, uint64_t *count);

/* Adds a count to a sum, and fails if that overflows. No part of the sum can overflow later. */
void reading_sum(struct reading *reading, uint64_t *sum, uint64_t count);
/* Adds to the recording a pair of the program's addresses, either of which may be OUTSIDE. */
void recording_add(struct reading *reading, enum tally_kind kind, struct pair pair,
                   struct weight weight);
/* Brings the tallies up to date. */
void recording_flush(struct reading *reading);

/* Each reads a whole file. `count` is the number on a line before `line`, or NULL. */
void perf_script_read(struct reading *reading, const uint64_t *count, struct text line);
void lists_read(struct reading *reading, uint64_t count, struct text line);

/* ---- Addresses ---- */

/* The address that the number 0 stands for, in the first segment of code. */
uint64_t base_address(const struct program *program, enum address_base base);
/* The program's address for a number that counts from `base`, or OUTSIDE. */
uint64_t address_from(const struct program *program, enum address_base base, uint64_t number);
/* The symbol of the function that holds the address, or NULL. */
const struct symbol *symbol_holding(const struct program *program, uint64_t address);
/* The first and last byte of the function that holds the address, or that address alone. */
struct pair function_around(const struct program *program, uint64_t address);
/* From the last block probe at or before the address, to just before the next. Code before the
 * function's first probe belongs to that probe's block. */
struct pair probe_block_around(const struct program *program, uint64_t address);
/* Code cannot run backwards, nor from one function into the next, without a jump. */
bool range_is_possible(const struct program *program, struct pair range);

#endif
