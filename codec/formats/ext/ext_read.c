/* Reads the sections in the order in which they depend on one another, whatever the table's. */
#include "formats/ext/ext.h"
#include "formats/ext/ext_reader.h"
#include "formats/raw/body.h"
#include "formats/shared/fields.h"
#include "formats/shared/index_table.h"
#include "formats/shared/pass.h"
#include "formats/shared/summary_read.h"

enum {
    MIN_FRAME = 3
};

/* False if the section is absent or empty, or cannot be read. */
static bool section_open(struct ext_reader *r, uint32_t entry, struct cursor *c) {
    if (!ext_has_bytes(r, entry) || r->unusable.at[entry])
        return false;
    struct sprof42_section section = r->layout->sections.at[entry];
    *c = cursor_over(&r->d->findings, r->d->data, (size_t)(section.offset + section.size));
    c->pos += section.offset;
    c->section = entry;
    if (section.flags & FLAG_COMPRESSED)
        ext_inflate(r, c);
    r->unusable.at[entry] = !cursor_ok(c);
    return cursor_ok(c);
}

static void section_close(struct ext_reader *r, struct cursor *c) {
    r->unusable.at[c->section] = !cursor_ok(c) || cursor_left(c) > 0;
    if (cursor_left(c) > 0)
        report(&r->d->findings, RULE_SECTION_SPARE_BYTES, cursor_place(c, c->pos),
               "%zu bytes follow the content of the %s section, expected its end", cursor_left(c),
               section_title(r->layout->sections.at[c->section].type));
}

/* Whether what depends on a section can be read. An unknown one may stand in for an absent one. */
static bool section_is_sound(const struct ext_reader *r, enum sprof42_section_type type) {
    uint32_t entry = r->entry_of[type];
    return entry == NONE ? !r->has_unknown_section : !r->unusable.at[entry];
}

static void read_summary_section(struct ext_reader *r) {
    static const struct {
        uint64_t flag;
        uint32_t feature;
    } features[] = {{SUMMARY_FLAG_PARTIAL, SPROF42_PARTIAL},
                    {SUMMARY_FLAG_CONTEXTS, SPROF42_CONTEXTS},
                    {SUMMARY_FLAG_FS, SPROF42_FS},
                    {SUMMARY_FLAG_PREINLINED, SPROF42_PREINLINED}};
    struct decoder *d = r->d;
    struct cursor c;
    for (size_t i = 0; i < ARRAY_SIZE(features); i++)
        d->profile->declared |= r->summary_flags & features[i].flag ? features[i].feature : 0;
    decoder_note(d, TRAIT_EXT_VTABLES_FLAG, r->summary_flags & SUMMARY_FLAG_VTABLES);
    if (section_open(r, r->entry_of[SPROF42_SECTION_SUMMARY], &c)) {
        read_summary(d, &c);
        section_close(r, &c);
    } else if (!ext_has_bytes(r, r->entry_of[SPROF42_SECTION_SUMMARY]) && !r->has_unknown_section) {
        r->layout_faulted = true;
        report(&d->findings, RULE_SUMMARY_MISSING, NO_PLACE,
               "the file has no summary section, without which the compiler crashes");
    }
}

static void read_names_section(struct ext_reader *r) {
    struct decoder *d = r->d;
    uint64_t flags = ext_flags(r, SPROF42_SECTION_NAMES);
    struct cursor c;
    if (!section_open(r, r->entry_of[SPROF42_SECTION_NAMES], &c))
        return;
    if (flags & NAMES_FLAG_FIXED && !(flags & NAMES_FLAG_MD5))
        report(&d->findings, RULE_SECTION_FLAG_CONFLICT, entry_place(r, c.section, ENTRY_FLAGS),
               "the name table has the fixed-length flag, expected the MD5 flag with it");
    if (flags & (NAMES_FLAG_MD5 | NAMES_FLAG_FIXED) && flags & NAMES_FLAG_UNIQ)
        d->profile->declared |= HAD_UNIQ_FLAG;
    decoder_note(d, TRAIT_EXT_MD5, flags & NAMES_FLAG_MD5);
    decoder_note(d, TRAIT_EXT_FIXED_MD5, flags & NAMES_FLAG_FIXED);
    read_names(d, &c,
               flags & NAMES_FLAG_FIXED ? SPROF42_CODING_U64
               : flags & NAMES_FLAG_MD5 ? SPROF42_CODING_ULEB
                                        : SPROF42_CODING_STRING);
    section_close(r, &c);
}

static uint32_t read_context(struct ext_reader *r, struct cursor *c) {
    struct decoder *d = r->d;
    struct item context = cursor_item(c);
    struct place place = context.place, last = place;
    size_t count = cursor_count(c, "frame_count", MIN_FRAME);
    if (count == 0 && cursor_ok(c))
        report(&d->findings, RULE_CONTEXT_SYNTAX, place, "a context has no frames, expected one");
    if (!builder_frames_fit(&d->builder, count, place))
        cursor_stop(c);
    for (r->frames.count = 0; r->frames.count < count && cursor_ok(c);) {
        struct sprof42_frame frame;
        frame.name = read_index(d, c, &d->names, "name_index");
        last = cursor_place(c, c->pos);
        frame.location = read_location(c);
        (void)PUSH(d->memory, r->frames, frame);
    }
    if (count == 0 || !cursor_item_whole(c, context))
        return NONE;
    if (location_key(LAST(r->frames).location) != 0)
        report(&d->findings, RULE_CONTEXT_LEAF, last,
               "the last frame is at location %s, expected 0",
               show_location(LAST(r->frames).location).text);
    LAST(r->frames).location = (struct sprof42_location){0, 0};
    return context_intern_ascending(d->profile, r->frames.at, count);
}

static void read_contexts_section(struct ext_reader *r) {
    struct decoder *d = r->d;
    struct sprof42_profile *p = d->profile;
    struct cursor c;
    if (!section_open(r, r->entry_of[SPROF42_SECTION_CONTEXTS], &c))
        return;
    decoder_note(d, TRAIT_EXT_CONTEXT_TABLE, true);
    size_t count = cursor_count(&c, "context_count", 1);
    for (size_t i = 0; i < count && cursor_ok(&c); i++) {
        struct place place = cursor_place(&c, c.pos);
        size_t known = p->contexts.entries.count;
        uint32_t id = read_context(r, &c);
        if (id < known)
            report(&d->findings, RULE_DUP_NAME, place,
                   "a context is listed again as entry %zu, expected it once", i);
        else if (id != NONE && id > 0 && !name_is_hashed(p, r->frames.at[0].name) &&
                 contexts_compare(p, id - 1, id) > 0)
            report(&d->findings, RULE_ORDER_NAMES, place,
                   "context %zu follows a greater one, expected it first", i);
        if (id == known && !PUSH(d->memory, r->leaves, LAST(r->frames).name))
            break;
        index_table_add(d, &d->contexts, id, place);
        if (id == known && r->summary_flags & SUMMARY_FLAG_CONTEXTS &&
            COVER(d->memory, d->tally.contexts, (size_t)LAST(r->frames).name + 1)) {
            uint8_t *contexts = &d->tally.contexts.at[LAST(r->frames).name];
            *contexts = *contexts ? 2 : 1;
        }
        if (d->keep)
            (void)PUSH(d->memory, r->layout->contexts, id);
    }
    section_close(r, &c);
}

/* Nothing flags the nested lists of the metadata. They came with the context table, in release 14,
 * and contexts never have them. Without that table, a split file usually has them and any other
 * usually does not. */
static bool metadata_is_nested(struct ext_reader *r) {
    if (r->summary_flags & SUMMARY_FLAG_CONTEXTS)
        return false;
    if (r->entry_of[SPROF42_SECTION_CONTEXTS] != NONE)
        return true;
    return pass_choose_form(r->d) == FORM_USUAL ? r->is_split : !r->is_split;
}

static void read_metadata_section(struct ext_reader *r) {
    struct decoder *d = r->d;
    struct meta_index *meta = &r->meta;
    struct cursor c;
    if (!section_open(r, r->entry_of[SPROF42_SECTION_METADATA], &c))
        return;

    bool contexts = r->summary_flags & SUMMARY_FLAG_CONTEXTS;
    meta->nested = metadata_is_nested(r);
    meta->flags = ext_flags(r, SPROF42_SECTION_METADATA);
    r->layout->nested_metadata = meta->nested;
    if (meta->flags & METADATA_FLAG_CHECKSUMS)
        d->profile->declared |= SPROF42_PROBES;
    decoder_note(d, TRAIT_EXT_METADATA, true);
    decoder_note(d, meta->nested ? TRAIT_EXT_NESTED_METADATA : TRAIT_EXT_PLAIN_METADATA, !contexts);
    decoder_note(d, TRAIT_EXT_ATTRIBUTES_FLAG, meta->flags & METADATA_FLAG_ATTRIBUTES);
    meta_index(r, &c);
    section_close(r, &c);
}

/* The context that a top-level name spells, as in releases 12 and 13; otherwise NONE. */
static uint32_t spelt_context(struct ext_reader *r, struct cursor *c, uint32_t id,
                              struct place place) {
    struct decoder *d = r->d;
    struct sprof42_name name = table_get(&d->profile->names, id);
    bool flagged = r->summary_flags & SUMMARY_FLAG_CONTEXTS;
    bool bracketed = has_prefix(name.text, name.size, "[") && name.text[name.size - 1] == ']';
    if (!flagged && !bracketed)
        return NONE;
    decoder_note(d, flagged ? TRAIT_EXT_CONTEXT_STRINGS : TRAIT_EXT_UNFLAGGED_CONTEXT_STRINGS,
                 true);
    if (!COVER(d->memory, r->spelt_contexts, (size_t)id + 1))
        return NONE;
    /* Each name is parsed once, however often it is used. */
    uint32_t *known = &r->spelt_contexts.at[id];
    if (!*known && !name.text) {
        report(&d->findings, RULE_CONTEXT_SYNTAX, place,
               "the profile has the context flag and hashed names, expected a context table");
    } else if (!*known) {
        const char *end = name.text + name.size;
        struct scanner s = {d, name.text, name.text, end, place, RULE_CONTEXT_SYNTAX, false};
        *known = scan_context(&s, &r->frames) + 1;
    }
    if (!*known)
        *known = NONE;
    c->flaws += *known == NONE;
    return *known == NONE ? NONE : *known - 1;
}

/* Reads a function and closes it, and gives its key in the file's table. */
static uint32_t read_keyed_function(struct ext_reader *r, struct cursor *c, struct place place) {
    struct decoder *d = r->d;
    bool by_context = r->keys == &d->contexts;
    uint64_t head = cursor_uleb(c, "head");
    uint32_t key = read_index(d, c, r->keys, by_context ? "context_index" : "name_index");
    uint32_t context = by_context ? key : NONE, name = key;
    if (r->context_strings && key != NONE && cursor_ok(c))
        context = spelt_context(r, c, key, place);
    if (r->context_strings && d->keep)
        (void)PUSH(d->memory, r->layout->spellings, key);
    EXPECT(r->offsets.by_key, key);
    EXPECT(r->meta.by_key, key);
    if (by_context && key != NONE) {
        name = r->leaves.at[key];
        EXPECT(d->tally.contexts, name);
    } else if (context != NONE) {
        size_t count;
        const struct sprof42_frame *frames = sprof42_profile_frames(d->profile, context, &count);
        name = frames[count - 1].name;
    }
    builder_begin(&d->builder, context, head);
    read_body(d, c, name, place,
              r->summary_flags & SUMMARY_FLAG_VTABLES ? BODY_WITH_VTABLES : BODY_PLAIN);
    return key;
}

static void read_bodies_section(struct ext_reader *r, uint32_t entry) {
    struct decoder *d = r->d;
    struct sprof42_section section = r->layout->sections.at[entry];
    struct part *part = &r->layout->parts.at[entry];
    struct cursor c;
    part->first = (uint32_t)r->offsets.starts.count;
    uint64_t inflated_before = r->inflated_size;
    if (!section_open(r, entry, &c))
        return;
    const uint8_t *start = c.pos;
    uint64_t size =
        section.flags & FLAG_COMPRESSED ? r->inflated_size - inflated_before : section.size;
    double bytes_each = (double)section.size / (double)size;
    bool flat = section.flags & FLAG_FLAT, has_inlinees = false, all_whole = true;
    d->validator.previous.exists = false;
    while (cursor_left(&c) > 0 && cursor_ok(&c)) {
        struct item function = cursor_item(&c);
        uint64_t offset = (uint64_t)(c.pos - start);
        uint32_t key = read_keyed_function(r, &c, function.place);
        bool whole = cursor_item_whole(&c, function);
        bool inlines = d->builder.instance_places.count > 1;
        has_inlinees |= inlines;
        r->bodies_fit_split &= flat || inlines;
        all_whole &= whole;
        offsets_add(d, &r->offsets, key, offset, function.place);
        if (whole)
            meta_apply(r, key, function.place);
        if (d->keep)
            (void)PUSH(d->memory, r->layout->bodies, (uint32_t)d->profile->store.functions.count);
        decoder_accept(d, whole, section.offset + (uint64_t)(bytes_each * (double)offset));
        ext_stream_supply(r, &c);
    }
    part->count = (uint32_t)r->offsets.starts.count - part->first;
    r->unusable.at[entry] = !all_whole;
    if (flat && has_inlinees && all_whole)
        report(&d->findings, RULE_SECTION_FLAG_CONFLICT, entry_place(r, entry, ENTRY_FLAGS),
               "a section with the flat flag holds a function with inlinees, expected none");
}

static void read_offsets_section(struct ext_reader *r, uint32_t entry, uint32_t bodies) {
    static const struct part no_bodies = {0};
    struct decoder *d = r->d;
    bool known = !r->has_unknown_section && (bodies == NONE || !r->unusable.at[bodies]);
    const struct part *functions = bodies == NONE ? &no_bodies : &r->layout->parts.at[bodies];
    struct cursor c;
    if (section_open(r, entry, &c)) {
        struct part *part = &r->layout->parts.at[entry];
        part->first = (uint32_t)r->layout->offsets.count;
        if (!read_offsets(d, &c, &r->offsets, r->keys, known ? functions : NULL))
            r->layout_faulted = true;
        part->count = (uint32_t)r->layout->offsets.count - part->first;
        section_close(r, &c);
    } else if (!ext_has_bytes(r, entry) && known && functions->count > 0) {
        r->layout_faulted = true;
        report(&d->findings, RULE_OFFSETS_MISSING, r->offsets.starts.at[functions->first].place,
               "these functions have no offset table, so the compiler will find none of them");
    }
}

static void read_symbols_section(struct ext_reader *r) {
    struct decoder *d = r->d;
    struct table *symbols = &d->profile->symbols;
    struct cursor c;
    bool unsorted = false;
    if (!section_open(r, r->entry_of[SPROF42_SECTION_SYMBOLS], &c))
        return;
    symbols->borrow = !d->keep;
    while (cursor_left(&c) > 0) {
        struct place place = cursor_place(&c, c.pos);
        struct sprof42_name name = cursor_string(&c, "symbol");
        size_t known = symbols->entries.count;
        if (cursor_ok(&c) && builder_name_fits(&d->builder, name.size, place) &&
            add_in_order(d, symbols, &unsorted, name, place) < known)
            report(&d->findings, RULE_DUP_NAME, place,
                   "the symbol %s is listed again, expected it once",
                   show_bytes(name.text, name.size).text);
    }
}

static void read_functions(struct ext_reader *r) {
    struct decoder *d = r->d;
    bool contexts = r->summary_flags & SUMMARY_FLAG_CONTEXTS;
    bool has_table = r->entry_of[SPROF42_SECTION_CONTEXTS] != NONE;
    r->keys = contexts && has_table ? &d->contexts : &d->names;
    r->context_strings =
        !has_table && (contexts || (r->entry_of[SPROF42_SECTION_METADATA] != NONE && !r->is_split));
    d->may_have_contexts = contexts || r->context_strings;
    read_metadata_section(r);
    for (size_t n = 0; n < r->body_entries.count; n++)
        read_bodies_section(r, r->body_entries.at[n]);
    for (size_t n = 0; n < r->body_entries.count || n < r->offset_entries.count; n++)
        read_offsets_section(r, n < r->offset_entries.count ? r->offset_entries.at[n] : NONE,
                             n < r->body_entries.count ? r->body_entries.at[n] : NONE);
    /* With no function there can be no entry, and the flag alone tells the kind. */
    if (d->info.functions == 0 && ext_flags(r, SPROF42_SECTION_METADATA) & METADATA_FLAG_CHECKSUMS)
        d->profile->declared |= SPROF42_PROBES;
    if (r->is_split)
        d->profile->declared |= HAD_FLAT_HINT;
}

static void read_sections(struct ext_reader *r) {
    struct decoder *d = r->d;
    /* A summary that cannot be decoded still has its flags; one with unknown flags has not. */
    bool flags_known = section_is_sound(r, SPROF42_SECTION_SUMMARY);
    r->summary_flags = ext_flags(r, SPROF42_SECTION_SUMMARY);
    read_summary_section(r);
    read_names_section(r);
    if (flags_known && section_is_sound(r, SPROF42_SECTION_NAMES)) {
        read_contexts_section(r);
        if (!(r->summary_flags & SUMMARY_FLAG_CONTEXTS) ||
            section_is_sound(r, SPROF42_SECTION_CONTEXTS))
            read_functions(r);
    }
    read_symbols_section(r);
    if (!decoder_damaged(d)) {
        meta_judge_rest(r);
        ext_judge_canonical(r);
    }
}

void ext_read(struct decoder *d) {
    struct ext_reader r = {.d = d, .layout = d->layout, .bodies_fit_split = true};
    for (size_t type = 0; type < ARRAY_SIZE(r.entry_of); type++)
        r.entry_of[type] = NONE;
    ext_stream_prepare(d);
    if (ext_read_table(&r)) {
        ext_stream_begin(&r);
        read_sections(&r);
    }
    ext_stream_end(&r);
    RELEASE(d->memory, r.offset_entries);
    RELEASE(d->memory, r.body_entries);
    RELEASE(d->memory, r.unusable);
    RELEASE(d->memory, r.spelt_contexts);
    RELEASE(d->memory, r.frames);
    RELEASE(d->memory, r.leaves);
    offsets_free(d->memory, &r.offsets);
    meta_free(d->memory, &r.meta);
}
