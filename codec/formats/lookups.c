#include "formats/lookups.h"

#include <sprof42_lookup.h>

/* ---- The table ---- */

enum {
    CLANG_5 = SPROF42_SKIPS_TOTAL_ZERO | SPROF42_CUTS_SYMBOLS,
    CLANG_19 = CLANG_5 | SPROF42_WRAPS_AWAITS | SPROF42_STOPS_WHEN_STALE |
               SPROF42_PROBES_KEEP_BASES | SPROF42_CUTS_DESCRIPTORS,
    CLANG_22 = CLANG_19 | SPROF42_WHOLE_WRAPPERS,
};

/* Oldest first within a family. A row holds until the next. */
static const struct sprof42_lookup lookup_rows[] = {
    {SPROF42_LLVM, 0, SPROF42_DISCRIMINATORS_LLVM, SPROF42_SKIPS_TOTAL_ZERO},
    {SPROF42_LLVM, 5, SPROF42_DISCRIMINATORS_LLVM, CLANG_5},
    {SPROF42_LLVM, 19, SPROF42_DISCRIMINATORS_LLVM, CLANG_19},
    {SPROF42_LLVM, 22, SPROF42_DISCRIMINATORS_LLVM, CLANG_22},
    {SPROF42_LLVM, 23, SPROF42_DISCRIMINATORS_LLVM, CLANG_22 | SPROF42_WHOLE_OPENMP},

    {SPROF42_GCC, 0, SPROF42_DISCRIMINATORS_NONE, SPROF42_CUTS_PROFILE_NAMES},
    {SPROF42_GCC, 12, SPROF42_DISCRIMINATORS_NONE,
     SPROF42_CUTS_PROFILE_NAMES | SPROF42_SCALES_BY_HEAD},
    {SPROF42_GCC, 13, SPROF42_DISCRIMINATORS_PLAIN, SPROF42_CUTS_PROFILE_NAMES},
    {SPROF42_GCC, 16, SPROF42_DISCRIMINATORS_LOW_BYTE,
     SPROF42_DROPS_CLONE_SUFFIXES | SPROF42_CHECKS_FILE_NAMES | SPROF42_KEEPS_INLINEES},
};

const struct sprof42_lookup *sprof42_lookup_of(enum sprof42_family family, unsigned major) {
    const struct sprof42_lookup *found = lookup_rows;
    for (size_t i = 0; i < ARRAY_SIZE(lookup_rows); i++)
        if (lookup_rows[i].family == family && (!major || lookup_rows[i].since <= major))
            found = &lookup_rows[i];
    return found;
}

/* ---- Suffixes ----
 * Each list of words has a dot before and after every word. */

static const char gcc_clone_words[] = ".isra.constprop.lto_priv.part.cold.";
/* What is added to a name only after the profile has been read. */
static const char late_words[] = ".isra.constprop.lto_priv.part.cold.localalias.llvm.__part."
                                 "resume.destroy.cleanup.noalloc.specialized.argelim.argprom."
                                 "extracted.memprof.cfi.cfi_jt.eh.split.";

/* The place of the first dot at or after `from`, or the name's size. */
static size_t next_dot(struct sprof42_name name, size_t from) {
    const char *dot = from < name.size ? memchr(name.text + from, '.', name.size - from) : NULL;
    return dot ? (size_t)(dot - name.text) : name.size;
}

/* The place of the first suffix that begins so, or the name's size. */
static size_t find_suffix(struct sprof42_name name, const char *start) {
    size_t at = next_dot(name, 0);
    while (at < name.size && !has_prefix(name.text + at, name.size - at, start))
        at = next_dot(name, at + 1);
    return at;
}

/* Whether the word after the dot at that place is in the list. */
static bool is_among(struct sprof42_name name, size_t dot, const char *words) {
    size_t size = next_dot(name, dot + 1) - dot;
    for (const char *at = words; at[1]; at = strchr(at + 1, '.'))
        if (strncmp(at, name.text + dot, size) == 0 && at[size] == '.')
            return true;
    return false;
}

/* The place of the last dot before `end`, or 0. */
static size_t previous_dot(struct sprof42_name name, size_t end) {
    while (end && name.text[--end] != '.')
        continue;
    return end;
}

/* The name less a final ".WORD.NUMBER" with a word of the list. */
static struct sprof42_name without_numbered(struct sprof42_name name, const char *words) {
    size_t number = previous_dot(name, name.size), word = previous_dot(name, number);
    if (word && number + 1 < name.size && is_digit(name.text[number + 1]) &&
        is_among(name, word, words))
        name.size = word;
    return name;
}

struct sprof42_name sprof42_lookup_inlinee(struct sprof42_name name, bool keeps_uniq) {
    name = without_numbered(without_numbered(name, ".llvm."), ".part.");
    return keeps_uniq ? name : without_numbered(name, ".__uniq.");
}

struct sprof42_name sprof42_lookup_origin(struct sprof42_name name) {
    /* GCC's front end makes f.Frame.destroy for a coroutine. */
    size_t frame = find_suffix(name, ".Frame.");
    size_t at = next_dot(name, frame < name.size ? frame + strlen(".Frame.") : 1);
    while (at < name.size && !is_among(name, at, late_words))
        at = next_dot(name, at + 1);
    name.size = at;
    return name;
}

static struct sprof42_name symbol_looked_up(uint32_t habits, struct sprof42_name name) {
    size_t uniq = find_suffix(name, ".__uniq.");
    bool is_openmp = find_suffix(name, ".omp_outlined") < name.size;
    bool is_wrapper = find_suffix(name, ".__await_suspend_wrapper") < name.size;
    if ((is_openmp && habits & SPROF42_WHOLE_OPENMP) ||
        (is_wrapper && habits & SPROF42_WHOLE_WRAPPERS))
        return sprof42_lookup_origin(name);
    bool keeps_uniq = uniq < name.size && !is_openmp && !is_wrapper;
    name.size = next_dot(name, keeps_uniq ? uniq + strlen(".__uniq.") : 0);
    return name;
}

struct sprof42_name sprof42_lookup_name(const struct sprof42_lookup *row,
                                        struct sprof42_name name) {
    if (row->habits & SPROF42_CUTS_SYMBOLS)
        return symbol_looked_up(row->habits, name);
    if (row->habits & SPROF42_CUTS_PROFILE_NAMES)
        name.size = next_dot(name, 0);
    for (size_t before = 0; row->habits & SPROF42_DROPS_CLONE_SUFFIXES && before != name.size;) {
        before = name.size;
        name = without_numbered(name, gcc_clone_words);
    }
    return name;
}

bool sprof42_lookup_finds(const struct sprof42_lookup *row, struct sprof42_name name) {
    struct sprof42_name key = sprof42_lookup_name(row, name);
    return row->family == SPROF42_LLVM ? key.size == name.size
                                       : sprof42_lookup_origin(key).size == key.size;
}

/* ---- The warning ---- */

/* Nearly every C++ profile has a few samples under names such as _GLOBAL__sub_I_main.cpp. */
enum {
    LEAST_PERCENT_WORTH_A_WARNING = 1
};

void judge_lookups(const struct sprof42_consumer *consumer, const struct sprof42_profile *p,
                   const number_list *totals, struct findings *f) {
    const struct sprof42_lookup *row = sprof42_lookup_of(consumer->family, consumer->major);
    double all = 0, missed = 0;
    uint32_t hottest = NONE;
    size_t count = 0;
    for (uint32_t i = 0; i < totals->count; i++) {
        struct sprof42_name name = table_get(&p->names, i);
        all += (double)totals->at[i];
        if (totals->at[i] == 0 || !name.text || sprof42_lookup_finds(row, name))
            continue;
        missed += (double)totals->at[i];
        count++;
        if (hottest == NONE || totals->at[i] > totals->at[hottest])
            hottest = i;
    }
    if (count > 0 && 100 * missed >= (double)LEAST_PERCENT_WORTH_A_WARNING * all)
        report(f, RULE_PORT_LOOKUP, NO_PLACE,
               "%.1f%% of the totals are under %zu name%s that %s never looks up, such as %s",
               100 * missed / all, count, count == 1 ? "" : "s", consumer->name,
               show_name(p, hottest).text);
}
