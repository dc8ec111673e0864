/* How often each byte of the program's code ran, or without branch records how often its block was
 * sampled. No instruction is decoded: rows of the line table and probes start on instructions, so
 * counting every byte of a range gives the same records as counting its instructions. */
#include "program/counts/counting.h"

enum {
    NEARBY_BYTES = 16,
    LONGEST_RANGE = 1 << 20, /* that AutoFDO keeps */
};

/* ---- The block of a sample ---- */

/* The line table does not show where blocks end, so this is the code nearby. */
static struct pair line_block_around(const struct program *program, uint64_t address) {
    struct pair block = function_around(program, address);
    if (address - block.first > NEARBY_BYTES)
        block.first = address - NEARBY_BYTES;
    if (block.second - address > NEARBY_BYTES)
        block.second = address + NEARBY_BYTES;
    return block;
}

/* ---- Doubtful ranges ---- */

typedef LIST(uint64_t) address_list;

/* The sources of the recorded calls of other functions, in order. */
static address_list exits_of(struct pool *pool, const struct recording *recording) {
    const struct tally *branches = &recording->tallies[BRANCHES];
    address_list exits = {0};
    for (size_t i = 0; i < branches->count; i++) {
        struct pair branch = branches->items[i].pair;
        if (symbol_holding(recording->program, branch.first) !=
            symbol_holding(recording->program, branch.second))
            POOL_ADD(pool, exits, branch.first);
    }
    LIST_SORT(exits, compare_first_numbers);
    return exits;
}

static bool is_kept(const struct program *program, struct pair range, enum reach reach,
                    const address_list *exits) {
    if (reach == PAST_FUNCTIONS)
        return range.second - range.first < LONGEST_RANGE && range.second != OUTSIDE;
    return range_is_possible(program, range) &&
           LIST_COUNT_BELOW(*exits, range.first) == LIST_COUNT_BELOW(*exits, range.second);
}

/* ---- Adding up ranges ---- */

/* From this address on, the count is greater by `change`, modulo 2^64. */
struct step {
    uint64_t address, change;
};

coverage coverage_of(const struct outline *outline, enum unit unit, enum reach reach) {
    struct pool *pool = outline->pool;
    const struct recording *recording = outline->recording;
    const struct program *program = recording->program;
    const struct tally *tally = recording_code(recording);
    address_list exits = reach == NOT_PAST_CALLS ? exits_of(pool, recording) : (address_list){0};
    LIST(struct step) steps = {0};
    for (size_t i = 0; i < tally->count; i++) {
        struct pair range = tally->items[i].pair;
        if (!is_kept(program, range, reach, &exits))
            continue;
        if (reach == OVER_BLOCK)
            range = outline->places == PROGRAM_PROBES ? probe_block_around(program, range.first)
                                                      : line_block_around(program, range.first);
        uint64_t count = tally->items[i].weight.by[unit];
        POOL_ADD(pool, steps, (struct step){range.first, count});
        POOL_ADD(pool, steps, (struct step){range.second + 1, -count});
    }
    LIST_SORT(steps, compare_first_numbers);

    coverage pieces = {0};
    uint64_t count = 0;
    for (size_t i = 0; i + 1 < steps.count; i++) {
        const struct step *step = &steps.items[i];
        count += step->change;
        if (count && step->address < step[1].address)
            POOL_ADD(pool, pieces,
                     (struct piece){.low = step->address, .high = step[1].address, .count = count});
    }
    pool_release(steps.items);
    return pieces;
}
