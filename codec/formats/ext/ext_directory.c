/* The table of sections that starts a file: types, flags, bounds and order. */
#include "formats/ext/ext_reader.h"

static void report_unknown_type(struct ext_reader *r, uint32_t entry, uint64_t type) {
    struct place place = entry_place(r, entry, ENTRY_TYPE);
    const char *meaning = section_announced(type, 0);
    if (meaning)
        report(&r->d->findings, RULE_SECTION_TYPE, place,
               "section type %" PRIu64
               " is that of %s, which comes after LLVM 23 and is not supported",
               type, meaning);
    else
        report(&r->d->findings, RULE_SECTION_TYPE, place,
               "section type %" PRIu64 " is unknown, expected " KNOWN_SECTION_TYPES, type);
}

static void report_unknown_flags(struct ext_reader *r, uint32_t entry, uint64_t type,
                                 uint64_t flags) {
    struct place place = entry_place(r, entry, ENTRY_FLAGS);
    const char *meaning = section_announced(type, flags);
    if (meaning)
        report(&r->d->findings, RULE_SECTION_FLAG, place,
               "flag bit %d marks %s, which comes after LLVM 23 and is not supported",
               __builtin_ctzll(flags), meaning);
    else
        report(&r->d->findings, RULE_SECTION_FLAG, place,
               "flag bit %d is not defined for the %s section", __builtin_ctzll(flags),
               section_title(type));
}

static void classify_entry(struct ext_reader *r, uint32_t entry) {
    struct decoder *d = r->d;
    struct sprof42_section section = r->layout->sections.at[entry];
    if (!sprof42_section_name(section.type)) {
        if (section.size > 0)
            report_unknown_type(r, entry, section.type);
        r->has_unknown_section |= section.size > 0;
        return;
    }
    uint64_t unknown = section.flags & ~section_flags(section.type);
    if (unknown)
        report_unknown_flags(r, entry, section.type, unknown);
    r->unusable.at[entry] = unknown != 0;
    r->is_split |= section.type == SPROF42_SECTION_BODIES && section.flags & FLAG_FLAT;
    decoder_note(d, TRAIT_EXT_COMPRESSED, section.size > 0 && section.flags & FLAG_COMPRESSED);
    if (section.type == SPROF42_SECTION_BODIES) {
        (void)PUSH(d->memory, r->body_entries, entry);
    } else if (section.type == SPROF42_SECTION_OFFSETS) {
        (void)PUSH(d->memory, r->offset_entries, entry);
    } else if (!ext_has_bytes(r, r->entry_of[section.type])) {
        if (section.size > 0 || r->entry_of[section.type] == NONE)
            r->entry_of[section.type] = entry;
    } else if (section.size > 0) {
        report(&d->findings, RULE_SECTION_REPEATED, entry_place(r, entry, ENTRY_TYPE),
               "a second %s section, expected one", section_title(section.type));
        r->unusable.at[r->entry_of[section.type]] = true;
        r->has_repeated_section = true;
    }
}

static void report_spare_bytes(struct ext_reader *r, uint64_t from, uint64_t to) {
    if (from >= to)
        return;
    r->layout_faulted = true;

    report(&r->d->findings, RULE_FILE_SPARE_BYTES, file_place(from),
           "%" PRIu64 " bytes belong to no section, expected %s", to - from,
           to == r->d->size ? "the end of the file" : "the next section");
}

static void judge_gaps(struct ext_reader *r, uint64_t header_end) {
    uint64_t end = header_end;
    for (size_t i = 0; i < r->layout->byte_order.count; i++) {
        struct sprof42_section section = r->layout->sections.at[r->layout->byte_order.at[i]];
        report_spare_bytes(r, end, section.offset);
        end = section.offset + section.size;
    }
    report_spare_bytes(r, end, r->d->size);
}

/* Sorts the entries by offset, empty ones first, and judges how they tile the file. */
static void judge_bounds(struct ext_reader *r, uint64_t header_end) {
    struct decoder *d = r->d;
    const struct sprof42_section *sections = r->layout->sections.at;
    keyed_list order = {0};
    for (uint32_t i = 0; i < r->layout->sections.count; i++)
        (void)PUSH(d->memory, order, (struct keyed){sections[i].offset, sections[i].size > 0, i});
    sort_keyed(d->memory, &order, 0);
    uint64_t end = header_end;
    bool in_bounds = true;
    for (size_t i = 0; i < order.count; i++) {
        uint32_t entry = order.at[i].index;
        struct sprof42_section section = sections[entry];
        bool past = section.offset > d->size || section.size > d->size - section.offset;
        if (section.size > 0 && (past || section.offset < end)) {
            report(&d->findings, RULE_SECTION_BOUNDS, entry_place(r, entry, ENTRY_OFFSET),
                   "the %s section has %" PRIu64 " bytes at %" PRIu64 ", and so %s at %" PRIu64,
                   section_title(section.type), section.size, section.offset,
                   past ? "ends past the file, which ends" : "overlaps the bytes that end",
                   past ? d->size : end);
            r->unusable.at[entry] = true;
            in_bounds = false;
        } else if (section.size > 0 || section.offset == end) {
            (void)PUSH(d->memory, r->layout->byte_order, entry);
            end = section.offset + section.size;
        }
    }
    if (in_bounds)
        judge_gaps(r, header_end);
    RELEASE(d->memory, order);
}

/* Reports `entry` if it is listed before `needed`. Empty sections are never out of order. */
static bool judge_after(struct ext_reader *r, uint32_t entry, uint32_t needed) {
    if (!ext_has_bytes(r, entry) || !ext_has_bytes(r, needed) || entry > needed)
        return true;
    const struct sprof42_section *sections = r->layout->sections.at;
    r->layout_faulted = true;
    report(&r->d->findings, RULE_SECTION_ORDER, entry_place(r, entry, ENTRY_TYPE),
           "the %s section is listed before the %s section, expected it after",
           section_title(sections[entry].type), section_title(sections[needed].type));
    return false;
}

static void judge_order(struct ext_reader *r) {
    const uint32_t *of = r->entry_of;
    bool contexts = ext_flags(r, SPROF42_SECTION_SUMMARY) & SUMMARY_FLAG_CONTEXTS;
    for (uint32_t entry = 0; entry < r->layout->sections.count; entry++) {
        uint64_t type = r->layout->sections.at[entry].type;
        bool keyed = type == SPROF42_SECTION_BODIES || type == SPROF42_SECTION_OFFSETS ||
                     type == SPROF42_SECTION_METADATA;
        bool named = keyed || type == SPROF42_SECTION_CONTEXTS;
        bool flagged = named || (type == SPROF42_SECTION_NAMES && contexts);
        if (judge_after(r, flagged ? entry : NONE, of[SPROF42_SECTION_SUMMARY]) &&
            judge_after(r, named ? entry : NONE, of[SPROF42_SECTION_NAMES]))
            judge_after(r, keyed ? entry : NONE, of[SPROF42_SECTION_CONTEXTS]);
    }
    uint32_t earlier_bodies = NONE;
    for (size_t n = 0; n < r->body_entries.count || n < r->offset_entries.count; n++) {
        uint32_t bodies = n < r->body_entries.count ? r->body_entries.at[n] : NONE;
        uint32_t offsets = n < r->offset_entries.count ? r->offset_entries.at[n] : NONE;
        judge_after(r, offsets, earlier_bodies);
        judge_after(r, bodies, offsets);
        if (ext_has_bytes(r, bodies))
            earlier_bodies = bodies;
    }
    judge_after(r, of[SPROF42_SECTION_METADATA], earlier_bodies);
}

bool ext_read_table(struct ext_reader *r) {
    struct decoder *d = r->d;
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    cursor_uleb(&c, "magic");
    cursor_uleb(&c, "version");
    const uint8_t *start = c.pos;
    uint64_t count = cursor_u64(&c, "section_count");
    if (!cursor_ok(&c) || !cursor_holds(&c, start, "section_count", count, ENTRY_BYTES) ||
        !COVER(d->memory, r->layout->sections, (size_t)count) ||
        !COVER(d->memory, r->layout->parts, (size_t)count) ||
        !COVER(d->memory, r->unusable, (size_t)count))
        return false;
    r->table_offset = (uint64_t)(c.pos - c.base);
    for (uint32_t entry = 0; entry < count; entry++) {
        struct sprof42_section *section = &r->layout->sections.at[entry];
        section->type = cursor_u64(&c, "section_type");
        section->flags = cursor_u64(&c, "section_flags");
        section->offset = cursor_u64(&c, "section_offset");
        section->size = cursor_u64(&c, "section_size");
        r->layout->parts.at[entry].absent = section->size == 0;
        classify_entry(r, entry);
    }
    judge_bounds(r, (uint64_t)(c.pos - c.base));
    if (!r->has_unknown_section && !r->has_repeated_section)
        judge_order(r);
    return !d->memory->failed;
}
