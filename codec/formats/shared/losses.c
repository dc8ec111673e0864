#include "formats/shared/losses.h"

void report_loss(struct encoder *e, bool lost, const char *what) {
    if (lost)
        report(e->findings, RULE_LOSS_FEATURE, NO_PLACE, "%s cannot hold %s",
               e->format->facts.title, what);
}

void judge_features(struct encoder *e, uint32_t implied) {
    static const struct {
        uint32_t feature;
        const char *what;
    } features[] = {
        {SPROF42_CONTEXTS, "contexts: those of each function would be added up"},
        {SPROF42_PROBES, "checksums: probe ids would be read as line offsets"},
        {SPROF42_ATTRIBUTES, "attributes"},
        {SPROF42_VTABLES, "vtable counts"},
        {SPROF42_SYMBOLS, "the symbol list"},
        {SPROF42_HASHED, "MD5 names: they would become decimal names, which match no symbol"},
        {SPROF42_FS, "the FS (flow-sensitive discriminator) flag"},
        {SPROF42_PARTIAL, "the partial flag"},
        {SPROF42_PREINLINED, "the pre-inlined flag"},
        {SPROF42_TOTALS, "totals: each would become the sum of its records and inlinees"},
        {SPROF42_WIDE_DISCRIMINATORS, "discriminators above 65535: 8 bits of each would be kept"},
        {SPROF42_FILES, "the names of source files"},
        {SPROF42_TIMESTAMPS, "timestamps"},
        {HAD_INLINEE_HEADS, "the head counts that version 101 gave to inlinees"},
    };
    uint32_t lost = e->features & ~e->format->facts.features & ~implied;
    for (size_t i = 0; i < ARRAY_SIZE(features); i++)
        report_loss(e, lost & features[i].feature, features[i].what);
}

void judge_details(struct encoder *e) {
    if (e->features & HAD_FLAT_HINT && !(e->flags & SPROF42_ENCODE_SPLIT))
        report(e->findings, RULE_LOSS_DETAIL, NO_PLACE,
               "functions without inlinees are no longer marked as flat");
    if (e->features & HAD_WORKING_SET)
        report(e->findings, RULE_LOSS_DETAIL, NO_PLACE,
               "the working set, which neither LLVM nor GCC 10 to 16 reads, is not kept");
}

void judge_plain_losses(struct encoder *e) {
    judge_features(e, 0);
    judge_details(e);
}

static void report_collision(struct encoder *e, uint32_t a, uint32_t b) {
    report(e->findings, RULE_LOSS_UNWRITABLE, NO_PLACE,
           "the names %s and %s would be written alike", show_name(e->profile, a).text,
           show_name(e->profile, b).text);
}

void judge_hashing(struct encoder *e) {
    const id_list *names = &e->layout->names;
    keyed_list hashes = {0};
    bool has_real = false;
    for (size_t i = 0; i < names->count; i++) {
        struct sprof42_name name = table_get(&e->profile->names, names->at[i]);
        has_real |= name.text != NULL;
        (void)PUSH(e->memory, hashes, (struct keyed){sprof42_name_md5(name), 0, names->at[i]});
    }
    report_loss(e, has_real && !(e->flags & SPROF42_ENCODE_MD5),
                "real names beside MD5 names: all would be hashed");
    sort_keyed(e->memory, &hashes, 0);
    for (size_t i = 1; i < hashes.count; i++)
        if (hashes.at[i - 1].key == hashes.at[i].key)
            report_collision(e, hashes.at[i - 1].index, hashes.at[i].index);
    RELEASE(e->memory, hashes);
}

bool spell_hashes(struct encoder *e) {
    struct sprof42_profile *p = e->profile;
    for (uint32_t id = 0; id < p->names.entries.count && !e->memory->failed; id++) {
        if (!name_is_hashed(p, id))
            continue;
        char digits[MAX_DECIMAL_BYTES];
        struct sprof42_name name = {digits, format_decimal(digits, table_get(&p->names, id).md5),
                                    0};
        /* A merge can bring together a hash and a real name that is its decimal spelling. */
        uint32_t real = table_find(e->memory, &p->names, name);
        if (real == NONE)
            table_replace(e->memory, &p->names, id, name);
        else
            report_collision(e, id, real);
    }
    p->derived &= ~(uint32_t)SPROF42_HASHED;
    p->name_ranks.count = 0;
    return p->names.hashed == 0;
}
