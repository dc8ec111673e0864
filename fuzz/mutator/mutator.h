/* A structure-aware mutator for sample profiles. It changes one field or item, and then repairs the
 * counts, sizes, offsets, summary and compression around it. It shares no code with the codec, so
 * it neither adds to the coverage of a reader under test nor inherits a reader's faults. */
#ifndef SPROF42_MUTATOR_H
#define SPROF42_MUTATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Joins the two files that the merge harness takes. Each is mutated on its own. */
#define SPROF42_PAIR_SEPARATOR "\n--8<--\n"

/* The size of the first of a pair, or `size` for a lone file. */
static inline size_t sprof42_pair_first(const uint8_t *data, size_t size) {
    static const char separator[] = SPROF42_PAIR_SEPARATOR;
    for (size_t at = 0; at + sizeof separator - 1 <= size; at++) {
        size_t length = 0;
        while (separator[length] && data[at + length] == (uint8_t)separator[length])
            length++;
        if (!separator[length])
            return at;
    }
    return size;
}

/* The largest file that the mutator takes or makes. */
#define SPROF42_MUTATOR_MAX_SIZE ((size_t)4 << 20)

struct sprof42_mutator;

/* Changes data[0..size) in place, and returns the new size, at most `capacity`. */
typedef size_t sprof42_byte_mutator(uint8_t *data, size_t size, size_t capacity);

/* NULL when out of memory. `bytes`, which may be NULL, is applied to names and undecoded parts. */
struct sprof42_mutator *sprof42_mutator_new(sprof42_byte_mutator *bytes);
void sprof42_mutator_free(struct sprof42_mutator *mutator);

/* Whether to make a change of that kind, such as to a name index or to a list of cutoffs. The last
 * two kinds are left to the caller. It must not refuse any kind for ever. */
enum {
    SPROF42_CHANGE_KINDS = 128
};
typedef bool sprof42_change_filter(unsigned kind);
void sprof42_mutator_ask(struct sprof42_mutator *mutator, sprof42_change_filter *allows);

/* The next three write a file to `out`, which may be `data`, and return its size. They return 0,
 * and write nothing, if the input's structure is lost, if the result is above `capacity`, or if
 * memory runs out. Equal arguments give equal results. */

size_t sprof42_mutate(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity, uint64_t seed);
/* Only repairs: for a binary file that something else has changed. */
size_t sprof42_repair(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity);
/* The nth way, from 0, to take an item out of a binary file or shorten a string. 0 past the last.
 */
size_t sprof42_shrink(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity, size_t nth);

#endif
