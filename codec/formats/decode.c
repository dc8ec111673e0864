/* The one decode path, behind both sprof42_check() and sprof42_decode(). */
#include "formats/detect.h"
#include "formats/formats.h"
#include "formats/lookups.h"
#include "formats/releases.h"
#include "formats/shared/pass.h"

#define PADDED_BY_AUTOFDO                                                                          \
    "padded strings, as AutoFDO 0.19 writes under any version; have it write version 1, and "      \
    "convert that with --to "

/* Reports that the file is mislabelled, if it conforms in that layout. */
static bool suggest_layout(struct decoder *d, const struct format *layout, const char *cause) {
    if (pass_try(d, layout, FORM_USUAL) != SPROF42_OK)
        return false;
    report(&d->findings, RULE_FILE_MISLABELLED, file_place(d->format->family->version_offset),
           "the file is labelled %s, but has the layout of %s: %s", d->format->facts.title,
           layout->facts.title, cause);
    return true;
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
        {SPROF42_RAW104, SPROF42_RAW102, "no summary"},
        {SPROF42_RAW104, SPROF42_RAW101, "no summary, and a head count in every body"},
        {SPROF42_GCOV2, SPROF42_GCOV1, PADDED_BY_AUTOFDO "gcov2"},
        {SPROF42_GCOV3, SPROF42_GCOV1, PADDED_BY_AUTOFDO "gcov3"},
        {SPROF42_GCOV2, SPROF42_GCOV3, "a summary, paths and timestamps"},
        {SPROF42_GCOV3, SPROF42_GCOV2, "no summary, paths or timestamps"},
        {SPROF42_GCOV1, SPROF42_GCOV2, "strings that are not padded"},
        {SPROF42_GCOV704, SPROF42_GCOV2, "strings that are not padded"},
    };
    enum sprof42_status verdict = findings_status(&d->findings, SPROF42_EXACT);
    if (verdict != SPROF42_MALFORMED && verdict != SPROF42_INVALID)
        return;
    for (size_t i = 0; i < ARRAY_SIZE(confusions); i++)
        if (confusions[i].label == d->info.format &&
            suggest_layout(d, format_of(confusions[i].layout), confusions[i].cause))
            return;
    const struct format *draft;
    for (size_t i = 0; (draft = format_draft_at(i)); i++)
        if (draft->id == d->info.format && suggest_layout(d, draft, draft->phrase))
            return;
}

static void decoder_judge(struct decoder *d) {
    const struct sprof42_options *options = &d->findings.options;
    if (d->size > options->max_input) {
        report(&d->findings, RULE_LIMIT_INPUT, NO_PLACE,
               "the input is %zu bytes long, above the limit of %" PRIu64, d->size,
               options->max_input);
        return;
    }
    const struct format *format = detect(d);
    if (!format)
        return;
    pass_run(d, format);
    suggest_version(d);
    /* A share means nothing in a file that the consumer, or we, cannot read whole. */
    if (options->consumer && consumer_judge(options->consumer, &d->info, &d->findings, "") &&
        !decoder_damaged(d))
        judge_lookups(options->consumer, d->profile, &d->name_totals, &d->findings);
}

/* False if there was no memory to begin with. Otherwise call pass_end(). */
static bool judge_file(struct decoder *d, const void *data, size_t size,
                       const struct sprof42_options *resolved, bool keep) {
    for (bool first = true; pass_begin(d, data, size, resolved); first = false) {
        d->keep = keep;
        d->may_start_again = first;
        decoder_judge(d);
        findings_close(&d->findings);
        if (!d->start_again || d->memory->failed)
            return true;
        pass_end(d);
        sprof42_profile_free(d->profile);
    }
    return false;
}

/* Keeps the profile only if `out` is not NULL. */
static enum sprof42_status decode(const void *data, size_t size,
                                  const struct sprof42_options *options, struct sprof42_info *info,
                                  struct sprof42_profile **out) {
    struct sprof42_options resolved = options_resolve(options);
    struct decoder d;
    if (out)
        *out = NULL;
    if (!judge_file(&d, data, size, &resolved, out != NULL)) {
        if (info)
            *info = (struct sprof42_info){.verdict = SPROF42_NO_MEMORY};
        return SPROF42_NO_MEMORY;
    }
    d.info.verdict = findings_status(&d.findings, SPROF42_EXACT);
    enum sprof42_status status =
        out ? findings_status(&d.findings, resolved.tolerance) : d.info.verdict;
    struct origin *origin = &d.profile->origin;
    origin->format = d.info.verdict == SPROF42_OK ? d.info.format : SPROF42_FORMAT_UNKNOWN;
    origin->sections = d.layout->sections.at;
    origin->section_count = d.layout->sections.count;
    pass_end(&d);
    if (info)
        *info = d.info;
    if (out && status == SPROF42_OK)
        *out = d.profile;
    else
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
