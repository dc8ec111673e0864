/* Names and contexts: their identity and their order. */
#include "model/profile.h"

#include <md5.h>

struct sprof42_name sprof42_name_of(const char *string) {
    return (struct sprof42_name){string, strlen(string), 0};
}

uint64_t sprof42_name_md5(struct sprof42_name name) {
    if (!name.text)
        return name.md5;
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&state);
    MD5Update(&state, (const uint8_t *)name.text, name.size);
    MD5Final(digest, &state);
    return load_u64le(digest);
}

struct sprof42_name sprof42_profile_name(const struct sprof42_profile *profile, uint32_t name) {
    return table_get(&profile->names, name);
}

struct sprof42_name sprof42_profile_symbol(const struct sprof42_profile *profile, size_t index) {
    return table_get(&profile->symbols, (uint32_t)index);
}

bool name_is_unique_linkage(struct sprof42_name name) {
    for (size_t at = 0; at < name.size; at++) {
        const char *dot = memchr(name.text + at, '.', name.size - at);
        if (!dot)
            break;
        at = (size_t)(dot - name.text);
        if (has_prefix(dot, name.size - at, ".__uniq."))
            return true;
    }
    return false;
}

/* It has "::" or a parameter list. Objective-C's "-[A(B) c::]" and Go's "a.(*T).f" are symbols. */
bool sprof42_name_looks_demangled(struct sprof42_name name) {
    if (has_prefix(name.text, name.size, "_Z") || has_prefix(name.text, name.size, "-[") ||
        has_prefix(name.text, name.size, "+["))
        return false;
    for (size_t i = 1; i < name.size; i++)
        if ((name.text[i] == '(' && name.text[i - 1] != '.') ||
            (name.text[i] == ':' && name.text[i - 1] == ':'))
            return true;
    return false;
}

int name_order(struct sprof42_name a, struct sprof42_name b) {
    if (!a.text)
        return b.text ? -1 : compare_numbers(a.md5, b.md5);
    if (!b.text)
        return 1;
    int order = memcmp(a.text, b.text, a.size < b.size ? a.size : b.size);
    return order ? order : compare_numbers(a.size, b.size);
}

/* Ranks keep this cheap where a file can refer to a long name many times over. */
int names_compare(const struct sprof42_profile *p, uint32_t a, uint32_t b) {
    if (a < p->name_ranks.count && b < p->name_ranks.count)
        return compare_numbers(p->name_ranks.at[a], p->name_ranks.at[b]);
    return a == b ? 0 : name_order(table_get(&p->names, a), table_get(&p->names, b));
}

/* Twelve bytes of a name at a time. Names hold no NUL, so padding with it keeps the order. Level 0
 * only puts the hashes first. */
static bool name_level_key(const void *names, uint32_t level, struct keyed *item) {
    struct sprof42_name name = table_get(names, item->index);
    if (level == 0) {
        *item = (struct keyed){name.text ? UINT64_MAX : name.md5, name.text != NULL, item->index};
        return true;
    }
    enum {
        STEP = 12
    };
    uint8_t bytes[16] = {0};
    size_t start = (size_t)(level - 1) * STEP, left = name.size > start ? name.size - start : 0;
    if (left >= STEP)
        memcpy(bytes, name.text + start, STEP);
    else if (left > 0)
        memcpy(bytes, name.text + start, left);
    item->key = __builtin_bswap64(load_u64le(bytes));
    item->minor = __builtin_bswap32((uint32_t)load_u64le(bytes + 8));
    return left > 0;
}

void table_rank(struct memory *m, const struct table *t, id_list *ranks) {
    sort_rank(m, t->entries.count, name_level_key, t, ranks);
}

void names_rank(struct sprof42_profile *p) {
    if (p->name_ranks.count < p->names.entries.count)
        table_rank(&p->memory, &p->names, &p->name_ranks);
}

void symbols_sort(struct sprof42_profile *p) {
    struct memory *m = &p->memory;
    struct table *symbols = &p->symbols;
    size_t count = symbols->entries.count;
    id_list ranks = {0};
    table_rank(m, symbols, &ranks);
    if (count > 0 && !m->failed && RESERVE(m, symbols->entries, count)) {
        struct table_entry *entries = symbols->entries.at;
        memcpy(entries + count, entries, count * sizeof *entries);
        for (size_t i = 0; i < count; i++)
            entries[ranks.at[i]] = entries[count + i];
        table_reindex(m, symbols);
    }
    RELEASE(m, ranks);
}

/* Gives the frames as the bytes that are interned. */
static struct sprof42_name note_frames(struct sprof42_profile *p,
                                       const struct sprof42_frame *frames, size_t count) {
    _Static_assert(sizeof *frames == 3 * sizeof(uint32_t), "frames are compared as bytes");
    struct sprof42_name bytes = {(const char *)frames, count * sizeof *frames, 0};
    p->memory.failed |= bytes.size > UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        p->wide_frames |= frames[i].location.discriminator > MAX_NARROW_DISCRIMINATOR;
    return bytes;
}

uint32_t context_intern(struct sprof42_profile *p, const struct sprof42_frame *frames,
                        size_t count) {
    return table_intern(&p->memory, &p->contexts, note_frames(p, frames, count));
}

static int frames_compare(const struct sprof42_profile *p, const struct sprof42_frame *x,
                          size_t x_count, const struct sprof42_frame *y, size_t y_count) {
    for (size_t i = 0; i < x_count && i < y_count; i++) {
        int order = names_compare(p, x[i].name, y[i].name);
        if (!order)
            order = compare_numbers(location_key(x[i].location), location_key(y[i].location));
        if (order)
            return order;
    }
    return compare_numbers(x_count, y_count);
}

uint32_t context_intern_ascending(struct sprof42_profile *p, const struct sprof42_frame *frames,
                                  size_t count) {
    size_t known = p->contexts.entries.count, last_count;
    const struct sprof42_frame *last = sprof42_profile_frames(p, (uint32_t)known - 1, &last_count);
    /* The order of hashes is not final: a merge may give them their real names. */
    if (p->sorted_contexts < known || p->names.hashed > 0 ||
        frames_compare(p, last, last_count, frames, count) >= 0)
        return context_intern(p, frames, count);
    uint32_t id = table_append(&p->memory, &p->contexts, note_frames(p, frames, count));
    p->sorted_contexts = p->contexts.entries.count;
    return id;
}

const struct sprof42_frame *sprof42_profile_frames(const struct sprof42_profile *profile,
                                                   uint32_t context, size_t *count) {
    *count = 0;
    if (context == NONE)
        return NULL;
    struct table_entry bytes = profile->contexts.entries.at[context];
    *count = bytes.size / sizeof(struct sprof42_frame);
    return (const void *)bytes.text;
}

int contexts_compare(const struct sprof42_profile *p, uint32_t a, uint32_t b) {
    if (a < p->sorted_contexts && b < p->sorted_contexts)
        return compare_numbers(a, b);
    size_t a_count, b_count;
    const struct sprof42_frame *x = sprof42_profile_frames(p, a, &a_count);
    const struct sprof42_frame *y = sprof42_profile_frames(p, b, &b_count);
    return frames_compare(p, x, a_count, y, b_count);
}

static bool context_level_key(const void *profile, uint32_t level, struct keyed *item) {
    const struct sprof42_profile *p = profile;
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(p, item->index, &count);
    *item = (struct keyed){.index = item->index};
    if (level >= count)
        return false;
    item->key =
        ((uint64_t)p->name_ranks.at[frames[level].name] + 1) << 32 | frames[level].location.line;
    item->minor = frames[level].location.discriminator;
    return true;
}

void contexts_rank(struct sprof42_profile *p, id_list *ranks) {
    size_t count = p->contexts.entries.count;
    if (p->memory.failed)
        return;
    if (p->sorted_contexts < count)
        sort_rank(&p->memory, count, context_level_key, p, ranks);
    else if (COVER(&p->memory, *ranks, count))
        for (uint32_t id = 0; id < count; id++)
            ranks->at[id] = id;
}
