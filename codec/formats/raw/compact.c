/* Compact binary: raw 103 with hashed names and, after release 7, an offset table. Read only. */
#include "formats/raw/body.h"
#include "formats/raw/offsets.h"
#include "formats/raw/raw.h"
#include "formats/shared/index_table.h"
#include "formats/shared/pass.h"
#include "formats/shared/summary_read.h"

/* Reads where the table is, and ends `c` there. False if the position is impossible. */
static bool split_off_table(struct decoder *d, struct cursor *c, struct cursor *table) {
    struct place place = cursor_place(c, c->pos);
    uint64_t position = cursor_u64(c, "table_position"), first = (uint64_t)(c->pos - c->base);
    if (!cursor_ok(c))
        return false;
    if (position < first || position >= d->size) {
        report(&d->findings, RULE_SECTION_BOUNDS, place,
               "the offset table is said to be at %" PRIu64 ", expected %" PRIu64
               " or more and less than the file's size, %zu",
               position, first, d->size);
        return false;
    }
    *table = *c;
    cursor_seek(table, c->base + position, c->end);
    cursor_seek(c, c->pos, table->pos);
    return true;
}

void compact_read(struct decoder *d) {
    struct cursor c = cursor_over(&d->findings, d->data, d->size), table;
    struct offset_index index = {0};
    bool has_table = pass_choose_form(d) == FORM_USUAL;
    decoder_note(d, has_table ? TRAIT_COMPACT_WITH_TABLE : TRAIT_COMPACT_WITHOUT_TABLE, true);
    cursor_uleb(&c, "magic");
    cursor_uleb(&c, "version");
    read_summary(d, &c);
    read_names(d, &c, SPROF42_CODING_ULEB);
    if (!has_table)
        report(&d->findings, RULE_SECTION_LAYOUT, cursor_place(&c, c.pos),
               "the file has no offset table, as in LLVM 7, expected that of LLVM 8 to 16");
    else if (!split_off_table(d, &c, &table))
        return;
    while (cursor_left(&c) > 0 && cursor_ok(&c)) {
        struct item function = cursor_item(&c);
        offsets_add(d, &index, read_function(d, &c), function.place.offset, function.place);
        decoder_accept(d, cursor_item_whole(&c, function), function.place.offset);
    }
    if (has_table) {
        struct part all = {0, (uint32_t)index.starts.count, false};
        read_offsets(d, &table, &index, &d->names, decoder_damaged(d) ? NULL : &all);
        if (cursor_left(&table) > 0)
            report(&d->findings, RULE_FILE_SPARE_BYTES, cursor_place(&table, table.pos),
                   "%zu bytes follow the offset table, expected the end of the file",
                   cursor_left(&table));
    }
    offsets_free(d->memory, &index);
}
