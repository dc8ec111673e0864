/* The one decode path, behind both sprof42_check() and sprof42_decode(). */
#include "formats/body.h"

enum {
    PROGRESS_STEP = 1 << 20
};

static bool decoder_init(struct decoder *d, const void *data, size_t size,
                         const struct sprof42_options *resolved) {
    *d = (struct decoder){.profile = profile_new(resolved), .size = size};
    if (!d->profile)
        return false;
    d->data = size ? data : (const void *)"";
    d->memory = &d->profile->memory;
    findings_init(&d->findings, resolved, d->memory);
    builder_init(&d->builder, d->profile, &d->findings);
    d->validator = (struct validator){.builder = &d->builder, .info = &d->info};
    return true;
}

/* Frees all but the profile. */
static void decoder_free(struct decoder *d) {
    index_table_free(d->memory, &d->names);
    index_table_free(d->memory, &d->contexts);
    tally_free(d->memory, &d->tally);
    RELEASE(d->memory, d->summary_places);
    for (size_t i = 0; i < d->inflated.count; i++)
        RELEASE(d->memory, d->inflated.at[i]);
    RELEASE(d->memory, d->inflated);
    validator_free(&d->validator);
    builder_free(&d->builder);
}

bool decoder_damaged(const struct decoder *d) {
    return findings_status(&d->findings, SPROF42_LOSSY) != SPROF42_OK;
}

void decoder_accept(struct decoder *d, uint64_t bytes_done) {
    const struct sprof42_options *options = &d->findings.options;
    bool whole = !d->spoiled && !d->memory->failed;

    bool waits = whole && d->may_have_contexts &&
                 !tally_is_alone(&d->tally,
                                 d->profile->store.instances.at[d->builder.function.instance].name);
    if (whole)
        validate_function(&d->validator);
    if (whole && d->summary_places.count > 0 && !waits)
        tally_function(d->memory, &d->tally, &d->profile->store, d->builder.function, true);
    if (whole && (d->keep || waits))
        builder_keep(&d->builder);
    else
        builder_drop(&d->builder);
    d->spoiled = false;
    if (options->on_progress && bytes_done >= d->progress + PROGRESS_STEP) {
        d->progress = bytes_done;
        options->on_progress(options->context, bytes_done, d->size);
    }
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
    decoder_note(d, d->info.format, true);
    decoder_note(d, TRAIT_BRACKET_NAME,
                 d->validator.bracket_name && !(features & SPROF42_CONTEXTS));
    decoder_note(d, TRAIT_PLAIN_ATTRIBUTES,
                 features & (SPROF42_ATTRIBUTES | SPROF42_PREINLINED) &&
                     !(features & SPROF42_CONTEXTS));
    decoder_note(d, TRAIT_SHARED_CALL_SITE, d->validator.shared_call_site);
    decoder_note(d, TRAIT_INLINEE_ONLY_CHECKSUMS, d->findings.counts[RULE_PROBE_INLINEE_ONLY]);
    decoder_note(d, TRAIT_EMPTY_NAME, d->findings.counts[RULE_NAME_EMPTY]);
}

static void decoder_run(struct decoder *d) {
    static void (*const readers[])(struct decoder *) = {
        [SPROF42_TEXT] = text_read,       [SPROF42_RAW101] = raw_read,
        [SPROF42_RAW102] = raw_read,      [SPROF42_RAW103] = raw_read,
        [SPROF42_COMPACT] = compact_read, [SPROF42_EXT103] = ext_read,
        [SPROF42_GCOV704] = gcov_read,    [SPROF42_GCOV1] = gcov_read,
        [SPROF42_GCOV2] = gcov_read,
    };
    /* Names in text are far apart, so copies of them are faster to compare. */
    d->profile->names.borrow = !d->keep && d->info.format != SPROF42_TEXT;
    readers[d->info.format](d);
    bool damaged = decoder_damaged(d);
    builder_finish(&d->builder);
    judge_tables(d, damaged);
    if (d->summary_places.count > 0 && !damaged)
        judge_summary(d);
    validate_profile(&d->validator, damaged);
    note_model_traits(d);
}

/* The verdict, in silence, if the file were in that format and form. */
static enum sprof42_status decoder_try(struct decoder *d, enum sprof42_format format,
                                       bool other_form) {
    struct sprof42_options quiet = options_quiet(&d->findings.options);
    struct decoder trial;
    enum sprof42_status verdict = SPROF42_NO_MEMORY;
    if (decoder_init(&trial, d->data, d->size, &quiet)) {
        trial.trial = true;
        trial.other_form = other_form;
        trial.info.format = format;
        decoder_run(&trial);
        verdict = findings_status(&trial.findings, SPROF42_EXACT);
        decoder_free(&trial);
        sprof42_profile_free(trial.profile);
    }
    d->memory->failed |= verdict == SPROF42_NO_MEMORY;
    return verdict;
}

void decoder_choose_form(struct decoder *d) {
    if (d->trial)
        return;
    enum sprof42_status usual = decoder_try(d, d->info.format, false);
    if (usual != SPROF42_MALFORMED && usual != SPROF42_INVALID)
        return;
    enum sprof42_status other = decoder_try(d, d->info.format, true);
    d->other_form = other == SPROF42_OK || (other == SPROF42_INVALID && usual == SPROF42_MALFORMED);
}

static void suggest_version(struct decoder *d) {
    static const struct {
        enum sprof42_format label, layout;
        const char *cause;
    } confusions[] = {
        {SPROF42_RAW102, SPROF42_RAW101, "a head count in every body, after its total"},
        {SPROF42_RAW102, SPROF42_RAW103, "a summary before the names"},
        {SPROF42_RAW101, SPROF42_RAW102, "head counts at top level only"},
        {SPROF42_RAW101, SPROF42_RAW103, "a summary, and head counts at top level only"},
        {SPROF42_RAW103, SPROF42_RAW102, "no summary"},
        {SPROF42_RAW103, SPROF42_RAW101, "no summary, and a head count in every body"},
        {SPROF42_GCOV2, SPROF42_GCOV1,
         "padded strings, as AutoFDO 0.19 writes under any version; have it write version 1, and "
         "convert that with --to gcov2"},
        {SPROF42_GCOV1, SPROF42_GCOV2, "strings that are not padded"},
        {SPROF42_GCOV704, SPROF42_GCOV2, "strings that are not padded"},
    };
    enum sprof42_status verdict = findings_status(&d->findings, SPROF42_EXACT);
    if (verdict != SPROF42_MALFORMED && verdict != SPROF42_INVALID)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(confusions); i++) {
        if (confusions[i].label != d->info.format ||
            decoder_try(d, confusions[i].layout, false) != SPROF42_OK)
            continue;
        struct place version = {d->info.format >= SPROF42_GCOV704 ? 4 : 9, 0};
        report(&d->findings, RULE_FILE_MISLABELLED, version,
               "the file is labelled %s, but has the layout of %s: %s",
               sprof42_format_facts(d->info.format)->title,
               sprof42_format_facts(confusions[i].layout)->title, confusions[i].cause);
        return;
    }
}

static void decoder_judge(struct decoder *d) {
    const struct sprof42_options *options = &d->findings.options;
    if (d->size > options->max_input)
        report(&d->findings, RULE_LIMIT_INPUT, NO_PLACE,
               "the input is %zu bytes long, above the limit of %" PRIu64, d->size,
               options->max_input);
    else
        detect(d);
    if (d->info.format == SPROF42_FORMAT_UNKNOWN)
        return;
    decoder_run(d);
    suggest_version(d);
    if (options->consumer)
        consumer_judge(options->consumer, d->info.traits, &d->findings, "");
}

static enum sprof42_status decode(const void *data, size_t size,
                                  const struct sprof42_options *options, struct sprof42_info *info,
                                  struct sprof42_profile **out) {
    struct sprof42_options resolved = options_resolve(options);
    struct decoder d;
    enum sprof42_status status = SPROF42_NO_MEMORY;
    if (decoder_init(&d, data, size, &resolved)) {
        d.keep = out;
        decoder_judge(&d);
        findings_close(&d.findings);
        d.info.verdict = findings_status(&d.findings, SPROF42_EXACT);
        status = out ? findings_status(&d.findings, resolved.tolerance) : d.info.verdict;
        if (d.info.verdict == SPROF42_OK)
            d.profile->layout.format = d.info.format;
        decoder_free(&d);
    } else {
        d.info.verdict = status;
    }
    if (info)
        *info = d.info;
    if (out)
        *out = status ? NULL : d.profile;
    if (!out || status)
        sprof42_profile_free(d.profile);
    return status;
}

enum sprof42_status sprof42_check(const void *data, size_t size,
                                  const struct sprof42_options *options,
                                  struct sprof42_info *info) {
    return decode(data, size, options, info, NULL);
}

enum sprof42_status sprof42_decode(const void *data, size_t size,
                                   const struct sprof42_options *options, struct sprof42_info *info,
                                   struct sprof42_profile **out) {
    return decode(data, size, options, info, out);
}
