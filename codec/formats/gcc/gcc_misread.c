#include "formats/gcc/gcc_misread.h"

struct sprof42_name gcc_name_stem(struct sprof42_name name) {
    const char *dot = memchr(name.text, '.', name.size);
    return (struct sprof42_name){name.text, dot ? (size_t)(dot - name.text) : name.size, 0};
}

/* Empty if the entry has nothing that a compiler could look up. */
static struct sprof42_name cut_entry(const struct table *strings, uint32_t id,
                                     struct sprof42_name (*cut)(struct sprof42_name)) {
    if (id == NONE || strings->entries.at[id].hashed)
        return sprof42_name_of("");
    return cut(table_get(strings, id));
}

void gcc_find_hiders(struct memory *m, const struct table *strings, const id_list *entries,
                     struct sprof42_name (*cut)(struct sprof42_name), id_list *hiders) {
    struct table seen = {.borrow = true, .seed = strings->seed};
    id_list last = {0}; /* by id in `seen` */
    if (!COVER(m, *hiders, entries->count))
        return;
    for (uint32_t i = (uint32_t)entries->count; i-- > 0 && !m->failed;) {
        struct sprof42_name key = cut_entry(strings, entries->at[i], cut);
        uint32_t id = key.size > 0 ? table_intern(m, &seen, key) : NONE;
        if (id == last.count)
            (void)PUSH(m, last, i);
        hiders->at[i] = id < last.count ? last.at[id] : i;
    }
    RELEASE(m, last);
    table_release(m, &seen);
}

void gcc_find_lowered_lines(struct memory *m, const struct store *s,
                            const struct sprof42_instance *body, keyed_list *lines) {
    const struct sprof42_record *records = s->records.at;
    size_t found = 0;
    lines->count = 0;
    for (uint32_t r = body->first_record; r < body->first_record + body->record_count; r++)
        (void)PUSH(m, *lines, (struct keyed){records[r].location.line, 0, r});
    sort_keyed(m, lines, 0);
    for (size_t at = 0, end; at < lines->count; at = end) {
        end = keyed_run_end(lines->at, at, lines->count);
        struct keyed last = lines->at[end - 1], greatest = last;
        for (size_t i = at; i < end; i++)
            if (records[lines->at[i].index].count > records[greatest.index].count)
                greatest = lines->at[i];
        if (greatest.index != last.index)
            lines->at[found++] = greatest;
    }
    lines->count = found;
}
