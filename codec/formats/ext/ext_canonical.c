/* Whether the sections and their flags are those that LLVM 22 writes. */
#include "formats/ext/ext_reader.h"

/* Where the section at a position starts, if those of the dialect lie side by side. */
static uint64_t offset_of_position(const struct ext_reader *r, const struct ext_dialect *dialect,
                                   unsigned position) {
    uint64_t offset = r->table_offset + ENTRY_BYTES * dialect->count;
    for (size_t i = 0; i < dialect->count; i++)
        if (dialect->entries[i].position < position)
            offset += r->layout->sections.at[i].size;
    return offset;
}

static bool is_dialect(const struct ext_reader *r, const struct ext_dialect *dialect) {
    if (r->layout->sections.count != dialect->count)
        return false;
    for (size_t i = 0; i < dialect->count; i++) {
        struct sprof42_section listed = r->layout->sections.at[i];
        struct dialect_entry expected = dialect->entries[i];
        bool paired =
            listed.type == SPROF42_SECTION_OFFSETS || listed.type == SPROF42_SECTION_BODIES;
        if (listed.type != expected.type ||
            listed.offset != offset_of_position(r, dialect, expected.position) ||
            (paired && (bool)(listed.flags & FLAG_FLAT) != expected.flat))
            return false;
        /* Even with nothing in them, the others have their count. */
        if (listed.size == 0 && listed.type != SPROF42_SECTION_BODIES &&
            listed.type != SPROF42_SECTION_SYMBOLS && listed.type != SPROF42_SECTION_METADATA)
            return false;
    }
    return true;
}

static bool has_unique_linkage_name(const struct decoder *d) {
    for (size_t i = 0; i < d->names.used.count; i++)
        if (name_is_unique_linkage(table_get(&d->profile->names, (uint32_t)i)))
            return true;
    return false;
}

static void judge_flag(struct ext_reader *r, uint32_t entry, uint64_t flag, bool expected,
                       const char *name) {
    if (entry == NONE)
        return;
    struct sprof42_section section = r->layout->sections.at[entry];
    if ((bool)(section.flags & flag) != expected)
        report(&r->d->findings, RULE_SECTION_FLAGS_OLD, entry_place(r, entry, ENTRY_FLAGS),
               "the %s section %s the %s flag, expected it %s", section_title(section.type),
               expected ? "lacks" : "has", name, expected ? "set" : "clear");
}

static void judge_flags(struct ext_reader *r) {
    const uint32_t *of = r->entry_of;
    uint32_t features = profile_features(r->d->profile);
    bool hashed = ext_flags(r, SPROF42_SECTION_NAMES) & (NAMES_FLAG_MD5 | NAMES_FLAG_FIXED);
    judge_flag(r, of[SPROF42_SECTION_SUMMARY], SUMMARY_FLAG_PREINLINED,
               features & SPROF42_PREINLINED, "pre-inlined");
    judge_flag(r, of[SPROF42_SECTION_NAMES], NAMES_FLAG_FIXED, hashed, "fixed-length");
    bool unique = has_unique_linkage_name(r->d);
    if (!hashed)
        judge_flag(r, of[SPROF42_SECTION_NAMES], NAMES_FLAG_UNIQ, unique, "uniq");
    decoder_note(r->d, TRAIT_EXT_UNIQ_UNFLAGGED,
                 unique && !(ext_flags(r, SPROF42_SECTION_NAMES) & NAMES_FLAG_UNIQ));
    decoder_note(r->d, TRAIT_EXT_PREINLINED_UNFLAGGED,
                 features & SPROF42_PREINLINED && !(r->summary_flags & SUMMARY_FLAG_PREINLINED));
    judge_flag(r, of[SPROF42_SECTION_METADATA], METADATA_FLAG_CHECKSUMS, features & SPROF42_PROBES,
               "checksum");
    judge_flag(r, of[SPROF42_SECTION_METADATA], METADATA_FLAG_ATTRIBUTES,
               features & (SPROF42_CONTEXTS | SPROF42_PREINLINED | SPROF42_ATTRIBUTES),
               "attribute");
    for (size_t n = 0; n < r->offset_entries.count; n++)
        judge_flag(r, r->offset_entries.at[n], OFFSETS_FLAG_ORDERED, features & SPROF42_CONTEXTS,
                   "ordered");
    for (size_t type = 0; type < SECTION_TYPE_END; type++)
        judge_flag(r, of[type], FLAG_FLAT, false, "flat");
}

void ext_judge_canonical(struct ext_reader *r) {
    struct decoder *d = r->d;
    bool flagged = ext_flags(r, SPROF42_SECTION_METADATA) >> 32 && d->info.functions > 0;
    if (!r->layout_faulted && (!is_dialect(r, ext_dialect_for(NULL, r->is_split)) ||
                               (r->is_split && !r->bodies_fit_split) ||
                               flagged != ext_has_bytes(r, r->entry_of[SPROF42_SECTION_METADATA])))
        report(&d->findings, RULE_SECTION_LAYOUT, file_place(r->table_offset - 8),
               "the %zu sections are not laid out as LLVM 22 does it", r->layout->sections.count);
    judge_flags(r);
}
