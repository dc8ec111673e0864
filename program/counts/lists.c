/* llvm-profgen's unsymbolized ranges and AutoFDO's text counts. Both are lists, each after a line
 * with its length: of ranges, then for AutoFDO of single addresses, and then of branches. */
#include "program/counts/recording.h"

#include <inttypes.h>

static const struct {
    const char *joint, *expected;
} item_forms[TALLY_KINDS] = {
    [RANGES] = {"-", "a range, as START-END:COUNT"},
    [ADDRESSES] = {NULL, "ADDRESS:COUNT, or a branch as FROM->TO:COUNT"},
    [BRANCHES] = {"->", "a branch, as FROM->TO:COUNT"},
};

const char *const address_base_names[] = {"", "virtual", "code", "load", "file", NULL};

struct lists {
    struct reading *reading;
    struct tally tallies[TALLY_KINDS]; /* by the numbers in the file */
    uint64_t sums[TALLY_KINDS];
    uint64_t count;  /* of lists */
    uint64_t period; /* 2 or 3 lists that repeat, or 0 until that is known */
};

/* ---- Syntax ---- */

static bool parse_item(struct text text, enum tally_kind kind, struct pair *pair, uint64_t *count) {
    while (text_skip(&text, " ") || text_skip(&text, "\t"))
        continue;
    if (!text_number(&text, 16, &pair->first))
        return false;
    pair->second = pair->first;
    const char *joint = item_forms[kind].joint;
    if (joint && (!text_skip(&text, joint) || !text_number(&text, 16, &pair->second)))
        return false;
    return text_skip(&text, ":") && text_is_count(text, count);
}

/* Only the second list, or if that is empty the third, shows which of the two formats this is. */
static enum tally_kind kind_of_list(struct lists *lists, struct text item) {
    struct pair pair;
    uint64_t count;
    if (!lists->period && lists->count)
        lists->period =
            parse_item(item, lists->count % 2 ? BRANCHES : RANGES, &pair, &count) ? 2 : 3;
    uint64_t place = lists->period ? lists->count % lists->period : 0;
    return place == 0 ? RANGES : place + 1 == lists->period ? BRANCHES : ADDRESSES;
}

/* `line` is the one after the length, and then the one after the list. False at the file's end. */
static bool read_list(struct lists *lists, uint64_t length, struct text *line, bool has_line) {
    struct reading *reading = lists->reading;
    enum tally_kind kind = length && has_line ? kind_of_list(lists, *line) : RANGES;
    for (uint64_t i = 0; i < length && !reading->status; i++) {
        struct pair pair = {0};
        uint64_t count = 0;
        if (!has_line)
            reading_fail(reading, "the file ends after %" PRIu64 " of a list's %" PRIu64 " items",
                         i, length);
        else if (!parse_item(*line, kind, &pair, &count))
            reading_expected(reading, *line, item_forms[kind].expected);
        reading_sum(reading, &lists->sums[kind], count);
        tally_add(reading->pool, &lists->tallies[kind], pair, (struct weight){{count, count}});
        has_line = has_line && reading_line(reading, line);
    }
    lists->count++;
    return has_line;
}

static void read_lists(struct lists *lists, uint64_t length, struct text line) {
    struct reading *reading = lists->reading;
    for (bool has_line = true; read_list(lists, length, &line, has_line);) {
        struct text rest = line, word;
        text_word(&rest, &word);
        if (rest.at != rest.end || !text_is_count(word, &length))
            reading_expected(reading, line, "the length of the next list");
        has_line = reading_line(reading, &line);
    }
    if (lists->period ? lists->count % lists->period : lists->count == 1)
        reading_fail(reading, "the file ends before the length of the list of branches");
    if (!lists->period)
        lists->period = lists->count % 2 ? 3 : 2;
}

/* ---- Where the addresses count from ---- */

struct evidence {
    uint64_t misfits;   /* ranges and addresses that cannot be code of the program */
    uint64_t crossings; /* those of them that lead from one function into another */
    uint64_t calls;     /* branches to the start of a function */
};

static struct pair pair_from(const struct program *program, enum address_base base,
                             struct pair pair) {
    return (struct pair){address_from(program, base, pair.first),
                         address_from(program, base, pair.second)};
}

static struct evidence evidence_for(const struct lists *lists, enum address_base base) {
    const struct program *program = lists->reading->recording->program;
    struct evidence evidence = {0};
    for (enum tally_kind kind = RANGES; kind < TALLY_KINDS; kind++) {
        for (size_t i = 0; i < lists->tallies[kind].count; i++) {
            struct pair pair = pair_from(program, base, lists->tallies[kind].items[i].pair);
            const struct symbol *callee = symbol_holding(program, pair.second);
            if (kind == BRANCHES)
                evidence.calls += callee && callee->address == pair.second;
            else
                evidence.misfits += !range_is_possible(program, pair);
            evidence.crossings += kind == RANGES && pair.first < pair.second &&
                                  pair.second != OUTSIDE && !range_is_possible(program, pair);
        }
    }
    return evidence;
}

/* A real recording has a few misfits, and a wrong base meets a few functions by chance. */
static bool rules_out(struct evidence better, struct evidence worse) {
    return worse.misfits > 2 * better.misfits ||
           (worse.misfits >= better.misfits && better.calls >= 4 * (worse.calls + 1));
}

static enum address_base inferred_base(const struct lists *lists) {
    struct reading *reading = lists->reading;
    const struct program *program = reading->recording->program;
    /* Only llvm-profgen counts from the code, and only AutoFDO from the start of the file. */
    const enum address_base bases[] = {BASE_VIRTUAL, BASE_LOAD,
                                       lists->period == 2 ? BASE_CODE : BASE_FILE};
    struct evidence evidence[ARRAY_SIZE(bases)];
    for (size_t i = 0; i < ARRAY_SIZE(bases); i++)
        evidence[i] = evidence_for(lists, bases[i]);

    size_t items = lists->tallies[RANGES].count + lists->tallies[ADDRESSES].count;
    enum address_base chosen = BASE_INFERRED;
    for (size_t i = 0; i < ARRAY_SIZE(bases); i++) {
        bool fits = evidence[i].misfits < items && evidence[i].crossings <= 2 + items / 20;
        for (size_t other = 0; other < ARRAY_SIZE(bases); other++)
            fits &= !rules_out(evidence[other], evidence[i]);
        if (fits && chosen == BASE_INFERRED)
            chosen = bases[i];
        else if (fits && base_address(program, chosen) != base_address(program, bases[i]))
            reading_fail(reading,
                         "its addresses fit the program in two ways; say where they count from, "
                         "with --addresses %s or --addresses %s",
                         address_base_names[chosen], address_base_names[bases[i]]);
    }
    if (items && chosen == BASE_INFERRED)
        reading_fail(reading, "its addresses do not fit the code of %s, wherever they count from",
                     program->layout.path);
    return chosen;
}

/* ---- Meaning ---- */

static bool has_only_single_addresses(const struct tally *ranges) {
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->items[i].pair.first != ranges->items[i].pair.second)
            return false;
    return true;
}

static void add_list(const struct lists *lists, enum address_base base, enum tally_kind list,
                     enum tally_kind meaning) {
    const struct tally *tally = &lists->tallies[list];
    for (size_t i = 0; i < tally->count; i++)
        recording_add(lists->reading, meaning,
                      pair_from(lists->reading->recording->program, base, tally->items[i].pair),
                      tally->items[i].weight);
}

void lists_read(struct reading *reading, uint64_t count, struct text line) {
    struct lists lists = {.reading = reading};
    read_lists(&lists, count, line);
    if (reading->status)
        return;
    reading->line = 0;
    enum address_base base = reading->recording->base;
    base = base == BASE_INFERRED ? inferred_base(&lists) : base;

    /* AutoFDO lists each sample twice, so addresses serve only where there are no ranges. Single
     * addresses are a timer's samples, unless branches show that they count executions. */
    enum tally_kind code = lists.tallies[RANGES].count ? RANGES : ADDRESSES;
    bool is_timer =
        !lists.tallies[BRANCHES].count && has_only_single_addresses(&lists.tallies[code]);
    add_list(&lists, base, code, is_timer ? ADDRESSES : RANGES);
    add_list(&lists, base, BRANCHES, BRANCHES);
}
