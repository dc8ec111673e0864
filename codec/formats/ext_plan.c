/* The canonical sections of an extensible file. */
#include "formats/encoder.h"
#include "formats/ext.h"

static uint64_t flag_if(bool condition, uint64_t flag) {
    return condition ? flag : 0;
}

static uint64_t plan_names_flags(const struct encoder *e, const struct layout *layout) {
    if ((e->features & SPROF42_HASHED && layout->names.count > 0) || e->flags & SPROF42_ENCODE_MD5)
        return NAMES_FLAG_MD5 | flag_if(e->dialect->fixed_md5, NAMES_FLAG_FIXED) |
               flag_if(e->features & HAD_UNIQ_FLAG, NAMES_FLAG_UNIQ);
    for (size_t i = 0; i < layout->names.count; i++)
        if (name_is_unique_linkage(table_get(&e->profile->names, layout->names.at[i])))
            return NAMES_FLAG_UNIQ;
    return 0;
}

static uint64_t plan_metadata_flags(const struct encoder *e) {
    bool attributes = e->features & (SPROF42_CONTEXTS | SPROF42_PREINLINED | SPROF42_ATTRIBUTES);
    return flag_if(e->features & SPROF42_PROBES, METADATA_FLAG_CHECKSUMS) |
           flag_if(attributes, METADATA_FLAG_ATTRIBUTES);
}

static uint64_t plan_flags(const struct encoder *e, const struct layout *layout, uint64_t type) {
    uint32_t has = e->features;
    switch (type) {
    case SECTION_SUMMARY:
        return flag_if(has & SPROF42_PARTIAL || e->flags & SPROF42_ENCODE_PARTIAL,
                       SUMMARY_FLAG_PARTIAL) |
               flag_if(has & SPROF42_FS || e->flags & SPROF42_ENCODE_FS, SUMMARY_FLAG_FS) |
               flag_if(has & SPROF42_CONTEXTS, SUMMARY_FLAG_CONTEXTS) |
               flag_if(has & SPROF42_PREINLINED, SUMMARY_FLAG_PREINLINED) |
               flag_if(has & SPROF42_VTABLES, SUMMARY_FLAG_VTABLES);
    case SECTION_NAMES:
        return plan_names_flags(e, layout);
    case SECTION_OFFSETS:
        return flag_if(has & SPROF42_CONTEXTS, OFFSETS_FLAG_ORDERED);
    case SECTION_METADATA:
        return plan_metadata_flags(e);
    default:
        return 0;
    }
}

/* Lists the functions of a profile section, and the same range for its offset table. */
static struct part plan_bodies(struct encoder *e, struct layout *layout, bool flat) {
    const struct store *s = &e->profile->store;
    struct part part = {(uint32_t)layout->bodies.count, 0, false};
    for (uint32_t i = 0; i < s->functions.count; i++)
        if (!e->dialect->flat || flat == (s->instances.at[s->functions.at[i].instance].extent == 1))
            part.count += PUSH(e->memory, layout->bodies, i) && PUSH(e->memory, layout->offsets, i);
    /* Each context is one function's, so the table's order is a permutation of them. */
    for (uint32_t i = 0; e->features & SPROF42_CONTEXTS && i < part.count && !e->memory->failed;
         i++)
        layout->offsets.at[e->context_indices.at[s->functions.at[i].context]] = i;
    return part;
}

static void plan_metadata(struct encoder *e, struct layout *layout) {
    const struct store *s = &e->profile->store;
    bool nested = e->dialect->nested_metadata && !(e->features & SPROF42_CONTEXTS);
    layout->nested_metadata = nested;
    for (uint32_t f = 0; f < s->functions.count; f++) {
        uint32_t root = s->functions.at[f].instance;
        (void)PUSH(e->memory, layout->meta_order,
                   (struct keyed){0, f, (uint32_t)layout->metadata.count});
        for (uint32_t i = root; i < root + (nested ? s->instances.at[root].extent : 1); i++)
            (void)PUSH(e->memory, layout->metadata,
                       (struct meta_entry){i, nested ? inlinee_count(s, i) : 0});
    }
}

void ext_plan(struct encoder *e, struct layout *layout) {
    const struct ext_dialect *dialect = e->dialect;
    if (!COVER(e->memory, layout->sections, dialect->count) ||
        !COVER(e->memory, layout->parts, dialect->count) ||
        !COVER(e->memory, layout->byte_order, dialect->count))
        return;
    for (size_t i = 0; i < dialect->count; i++) {
        bool flat = dialect->flat >> i & 1;
        layout->sections.at[i].type = dialect->types[i];
        layout->sections.at[i].flags = plan_flags(e, layout, dialect->types[i]) |
                                       flag_if(flat, FLAG_FLAT) |
                                       flag_if(e->flags & SPROF42_ENCODE_COMPRESS, FLAG_COMPRESSED);
        layout->byte_order.at[i] = dialect->byte_order[i];
        if (dialect->types[i] == SECTION_BODIES) /* its offset table is the entry before */
            layout->parts.at[i - 1] = layout->parts.at[i] = plan_bodies(e, layout, flat);
    }
    if (plan_metadata_flags(e))
        plan_metadata(e, layout);
}
