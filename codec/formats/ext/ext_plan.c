/* What an extensible file cannot hold, and its canonical sections. */
#include "formats/ext/ext.h"
#include "formats/ext/sections.h"
#include "formats/shared/losses.h"
#include "formats/shared/plan.h"

/* The consumer's own layout if it can hold the profile; if not, the consumer will be refused. */
static const struct ext_dialect *choose_dialect(const struct encoder *e) {
    bool split = e->flags & SPROF42_ENCODE_SPLIT;
    const struct ext_dialect *dialect = ext_dialect_for(e->findings->options.consumer, split);
    uint32_t needs_metadata = SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_PREINLINED;
    if ((e->features & SPROF42_CONTEXTS && !dialect->contexts) ||
        (e->features & needs_metadata && !dialect->metadata))
        return ext_dialect_for(NULL, split);
    return dialect;
}

static bool holds_inlinee_metadata(const struct encoder *e) {
    return choose_dialect(e)->nested_metadata && !(e->features & SPROF42_CONTEXTS);
}

void ext_judge_losses(struct encoder *e) {
    uint32_t has = e->features;
    judge_features(e, 0);
    report_loss(e,
                has & (HAS_INLINEE_CHECKSUM | HAS_INLINEE_ATTRIBUTES) && !holds_inlinee_metadata(e),
                has & SPROF42_CONTEXTS ? "checksums or attributes of inlinees within contexts"
                                       : "checksums or attributes of inlinees for that release");
    judge_details(e);
    if (e->flags & SPROF42_ENCODE_SPLIT && e->features & SPROF42_CONTEXTS)
        report(e->findings, RULE_LOSS_UNWRITABLE, NO_PLACE,
               "the split layout has no context table, and so cannot hold contexts");
}

static uint64_t flag_if(bool condition, uint64_t flag) {
    return condition ? flag : 0;
}

static uint64_t plan_names_flags(const struct encoder *e, const struct layout *layout) {
    bool hashed =
        (e->features & SPROF42_HASHED && layout->names.count > 0) || e->flags & SPROF42_ENCODE_MD5;
    bool unique = hashed && e->features & HAD_UNIQ_FLAG;
    /* LLVM gives hashed names no uniq flag, and clang then finds none that had the suffix. */
    for (size_t i = 0; i < layout->names.count && !unique; i++)
        unique = name_is_unique_linkage(table_get(&e->profile->names, layout->names.at[i]));
    return flag_if(hashed, NAMES_FLAG_MD5) | flag_if(unique, NAMES_FLAG_UNIQ) |
           flag_if(hashed && choose_dialect(e)->fixed_md5, NAMES_FLAG_FIXED);
}

static uint64_t plan_metadata_flags(const struct encoder *e) {
    bool attributes = e->features & (SPROF42_CONTEXTS | SPROF42_PREINLINED | SPROF42_ATTRIBUTES);
    return flag_if(e->features & SPROF42_PROBES, METADATA_FLAG_CHECKSUMS) |
           flag_if(attributes, METADATA_FLAG_ATTRIBUTES);
}

static uint64_t plan_flags(const struct encoder *e, const struct layout *layout, uint64_t type) {
    uint32_t has = e->features;
    switch (type) {
    case SPROF42_SECTION_SUMMARY:
        return flag_if(has & SPROF42_PARTIAL || e->flags & SPROF42_ENCODE_PARTIAL,
                       SUMMARY_FLAG_PARTIAL) |
               flag_if(has & SPROF42_FS || e->flags & SPROF42_ENCODE_FS, SUMMARY_FLAG_FS) |
               flag_if(has & SPROF42_CONTEXTS, SUMMARY_FLAG_CONTEXTS) |
               flag_if(has & SPROF42_PREINLINED, SUMMARY_FLAG_PREINLINED) |
               flag_if(has & SPROF42_VTABLES, SUMMARY_FLAG_VTABLES);
    case SPROF42_SECTION_NAMES:
        return plan_names_flags(e, layout);
    case SPROF42_SECTION_OFFSETS:
        return flag_if(has & SPROF42_CONTEXTS, OFFSETS_FLAG_ORDERED);
    case SPROF42_SECTION_METADATA:
        return plan_metadata_flags(e);
    default:
        return 0;
    }
}

/* Lists the functions of a profile section, and the same range for its offset table. */
static struct part plan_bodies(struct encoder *e, struct layout *layout, bool flat) {
    const struct store *s = &e->profile->store;
    struct part part = {(uint32_t)layout->bodies.count, 0, false};
    bool split = choose_dialect(e)->split;
    for (uint32_t i = 0; i < s->functions.count; i++)
        if (!split || flat == (s->instances.at[s->functions.at[i].instance].extent == 1))
            part.count += PUSH(e->memory, layout->bodies, i) && PUSH(e->memory, layout->offsets, i);
    /* Each context is one function's, so the table's order is a permutation of them. */
    for (uint32_t i = 0; e->features & SPROF42_CONTEXTS && i < part.count && !e->memory->failed;
         i++)
        layout->offsets.at[e->context_indices.at[s->functions.at[i].context]] = i;
    return part;
}

static void plan_metadata(struct encoder *e, struct layout *layout) {
    const struct store *s = &e->profile->store;
    bool nested = holds_inlinee_metadata(e);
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

static void plan_sections(struct encoder *e, struct layout *layout) {
    const struct ext_dialect *dialect = choose_dialect(e);
    if (!COVER(e->memory, layout->sections, dialect->count) ||
        !COVER(e->memory, layout->parts, dialect->count) ||
        !COVER(e->memory, layout->byte_order, dialect->count))
        return;
    for (size_t i = 0; i < dialect->count; i++) {
        struct dialect_entry entry = dialect->entries[i];
        layout->sections.at[i].type = entry.type;
        layout->sections.at[i].flags = plan_flags(e, layout, entry.type) |
                                       flag_if(entry.flat, FLAG_FLAT) |
                                       flag_if(e->flags & SPROF42_ENCODE_COMPRESS, FLAG_COMPRESSED);
        layout->byte_order.at[entry.position] = (uint32_t)i;
        if (entry.type == SPROF42_SECTION_BODIES) /* its offset table is the entry before */
            layout->parts.at[i - 1] = layout->parts.at[i] = plan_bodies(e, layout, entry.flat);
    }
    if (plan_metadata_flags(e))
        plan_metadata(e, layout);
}

void ext_plan(struct encoder *e, struct layout *layout) {
    plan_tables(e, layout);
    plan_summary(e, layout, choose_dialect(e)->nested_metadata);
    if (e->features & SPROF42_HASHED || e->flags & SPROF42_ENCODE_MD5)
        judge_hashing(e);
    if (encoder_may_write(e))
        plan_sections(e, layout);
}
