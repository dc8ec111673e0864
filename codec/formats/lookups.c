#include "formats/lookups.h"

/* The first release with each behaviour. */
enum {
    SINCE_CUT_AT_DOT = 5,
    SINCE_WHOLE_OUTLINED_NAMES = 23
};

/* Nearly every C++ profile has a few samples under names such as _GLOBAL__sub_I_main.cpp. */
enum {
    LEAST_PERCENT_WORTH_A_WARNING = 1
};

static bool name_contains(struct sprof42_name name, const char *part) {
    for (size_t at = 0; at < name.size; at++)
        if (has_prefix(name.text + at, name.size - at, part))
            return true;
    return false;
}

/* clang looks a function up by its symbol as far as the first dot. For unique internal names and
 * OpenMP's outlined functions, it only takes off the suffixes that later passes add. */
static bool is_looked_up(const struct sprof42_consumer *consumer, struct sprof42_name name) {
    if (!name.text || !memchr(name.text, '.', name.size))
        return true;
    bool stays_whole =
        name_is_unique_linkage(name) ||
        (consumer->major >= SINCE_WHOLE_OUTLINED_NAMES && name_contains(name, ".omp_outlined"));
    return stays_whole && !name_contains(name, ".llvm.") && !name_contains(name, ".part.");
}

void judge_lookups(const struct sprof42_consumer *consumer, const struct sprof42_profile *p,
                   const number_list *totals, struct findings *f) {
    if (consumer->family != SPROF42_LLVM || consumer->major < SINCE_CUT_AT_DOT)
        return;
    double all = 0, missed = 0;
    uint32_t hottest = NONE;
    size_t count = 0;
    for (uint32_t name = 0; name < totals->count; name++) {
        all += (double)totals->at[name];
        if (totals->at[name] == 0 || is_looked_up(consumer, table_get(&p->names, name)))
            continue;
        missed += (double)totals->at[name];
        count++;
        if (hottest == NONE || totals->at[name] > totals->at[hottest])
            hottest = name;
    }
    if (count > 0 && 100 * missed >= LEAST_PERCENT_WORTH_A_WARNING * all)
        report(f, RULE_PORT_LOOKUP, NO_PLACE,
               "%.1f%% of the samples are under %zu name%s that %s never looks up, such as %s: it "
               "cuts a function's symbol at the first dot",
               100 * missed / all, count, count == 1 ? "" : "s", consumer->name,
               show_name(p, hottest).text);
}
