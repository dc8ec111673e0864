#include "formats/shared/pass.h"

#include "formats/shared/index_table.h"
#include "formats/shared/summary_read.h"

bool pass_begin(struct decoder *d, const void *data, size_t size,
                const struct sprof42_options *resolved) {
    struct sprof42_profile *p = profile_new(resolved);
    struct layout *layout = p ? memory_resize(&p->memory, NULL, 0, sizeof *layout) : NULL;
    if (!layout) {
        sprof42_profile_free(p);
        return false;
    }
    *layout = (struct layout){0};
    p->origin = (struct origin){.layout = layout, .free_layout = layout_free};
    *d = (struct decoder){.profile = p, .layout = layout, .size = size};
    d->data = size ? data : (const void *)"";
    d->memory = &d->profile->memory;
    findings_init(&d->findings, resolved, d->memory);
    builder_init(&d->builder, d->profile, &d->findings);
    d->validator = (struct validator){.builder = &d->builder, .info = &d->info};
    return true;
}

void pass_end(struct decoder *d) {
    index_table_free(d->memory, &d->names);
    index_table_free(d->memory, &d->contexts);
    tally_free(d->memory, &d->tally);
    RELEASE(d->memory, d->summary_places);
    RELEASE(d->memory, d->inlinees_left);
    RELEASE(d->memory, d->name_totals);
    RELEASE(d->memory, d->hidden_names);
    for (size_t i = 0; i < d->inflated.count; i++)
        RELEASE(d->memory, d->inflated.at[i]);
    RELEASE(d->memory, d->inflated);
    validator_free(&d->validator);
    builder_free(&d->builder);
}

static void note_model_traits(struct decoder *d) {
    static const struct {
        uint32_t features;
        enum trait trait;
    } traits[] = {
        {SPROF42_PROBES, TRAIT_PROBES},
        {SPROF42_ATTRIBUTES, TRAIT_ATTRIBUTES},
        {HAS_INLINEE_CHECKSUM | HAS_INLINEE_ATTRIBUTES, TRAIT_INLINEE_METADATA},
        {SPROF42_VTABLES, TRAIT_VTABLES},
        {SPROF42_FS, TRAIT_FS},
        {SPROF42_PARTIAL, TRAIT_PARTIAL},
        {SPROF42_PREINLINED, TRAIT_PREINLINED},
    };
    for (size_t i = 0; i < ARRAY_SIZE(traits); i++)
        decoder_note(d, traits[i].trait, profile_features(d->profile) & traits[i].features);
    uint32_t features = profile_features(d->profile);

    decoder_note(d, TRAIT_BRACKET_NAME,
                 d->validator.bracket_name && !(features & SPROF42_CONTEXTS));
    decoder_note(d, TRAIT_PLAIN_ATTRIBUTES,
                 features & (SPROF42_ATTRIBUTES | SPROF42_PREINLINED) &&
                     !(features & SPROF42_CONTEXTS));
    decoder_note(d, TRAIT_SHARED_CALL_SITE, d->validator.shared_call_site);
    decoder_note(d, TRAIT_INLINEE_ONLY_CHECKSUMS, d->validator.inlinee_only_checksums);
    decoder_note(d, TRAIT_EMPTY_NAME, d->validator.empty_name);
}

void pass_run(struct decoder *d, const struct format *format) {
    d->format = format;
    d->info.format = format->id;
    d->validator.source.is_file = true;
    d->validator.source.sorted_by_name = format->family->sorted_by_name;
    d->validator.source.has_fs_flag = format_holds(format, SPROF42_FS);
    /* Names in text are far apart, so copies of them are faster to compare. */
    d->profile->names.borrow = !d->keep && format_is_binary(format);
    format->family->read(d);
    bool damaged = decoder_damaged(d);
    builder_finish(&d->builder);
    judge_tables(d, damaged);
    if (d->summary_places.count > 0)
        judge_summary(d, damaged);
    validate_profile(&d->validator, damaged);
    note_model_traits(d);
}

enum sprof42_status pass_try(struct decoder *d, const struct format *format, enum form form) {
    struct sprof42_options quiet = options_quiet(&d->findings.options);
    struct decoder trial;
    enum sprof42_status verdict = SPROF42_NO_MEMORY;
    if (pass_begin(&trial, d->data, d->size, &quiet)) {
        trial.assumed_form = form;
        pass_run(&trial, format);
        verdict = findings_status(&trial.findings, SPROF42_EXACT);
        pass_end(&trial);
        sprof42_profile_free(trial.profile);
    }
    d->memory->failed |= verdict == SPROF42_NO_MEMORY;
    return verdict;
}

enum form pass_choose_form(struct decoder *d) {
    if (d->assumed_form != FORM_UNKNOWN)
        return d->assumed_form;
    enum sprof42_status usual = pass_try(d, d->format, FORM_USUAL);
    if (usual != SPROF42_MALFORMED && usual != SPROF42_INVALID)
        return FORM_USUAL;
    enum sprof42_status other = pass_try(d, d->format, FORM_OTHER);
    /* A form that meets only an unsupported part or a limit may yet be that of a good file. */
    bool better = other != SPROF42_MALFORMED && other != usual;
    return better ? FORM_OTHER : FORM_USUAL;
}
