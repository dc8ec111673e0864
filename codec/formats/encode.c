/* Decides what is written, and whether anything is, before the first byte goes out. */
#include "formats/formats.h"
#include "formats/lookups.h"
#include "formats/releases.h"
#include "formats/shared/losses.h"
#include "model/combine.h"

#include <stdio.h>

static void encoder_write(struct encoder *e, struct output *o) {
    if (encoder_may_write(e))
        e->format->family->write(e, o);
    RELEASE(e->memory, e->name_indices);
    RELEASE(e->memory, e->context_indices);
    RELEASE(e->memory, e->open);
}

static void encode_planned(struct encoder *e, struct output *o) {
    struct layout plan = {0};
    e->format->family->plan(e, &plan);
    encoder_write(e, o);
    layout_release(e->memory, &plan);
}

/* Writes a copy that is cut down to what the format holds, and sorted as the format wants. */
static void encode_projected(const struct encoder *whole, struct output *o) {
    struct findings *f = whole->findings;
    struct sprof42_profile *copy = profile_new(&f->options);
    uint32_t drop = ~whole->format->facts.features & ~(uint32_t)SPROF42_HASHED;
    if (!copy) {
        whole->memory->failed = true;
        return;
    }
    /* The findings are now about the copy, and must fall silent if its memory runs out. */
    f->memory = &copy->memory;
    profile_append(copy, whole->profile, 1, drop, NULL);
    struct encoder e = {.profile = copy,
                        .memory = &copy->memory,
                        .findings = f,
                        .format = whole->format,
                        .flags = whole->flags};
    bool spelt = !(whole->features & SPROF42_HASHED) || spell_hashes(&e);
    /* Cutting down contexts or discriminators makes repeats. */
    if (!(whole->flags & SPROF42_ENCODE_PRESERVE) ||
        whole->features & drop & (SPROF42_CONTEXTS | SPROF42_WIDE_DISCRIMINATORS))
        normalize(copy, f, whole->format->family->sorted_by_name ? COMBINE_BY_NAME : 0);
    e.features = profile_features(copy);
    if (f->options.consumer && !(whole->flags & SPROF42_ENCODE_PRESERVE))
        e.misread = consumer_misreads(f->options.consumer, e.format);
    if (spelt && !copy->memory.failed)
        encode_planned(&e, o);
    f->memory = whole->memory;
    whole->memory->failed |= copy->memory.failed;
    sprof42_profile_free(copy);
}

static void encode(struct sprof42_profile *p, const struct format *format, uint32_t flags,
                   struct findings *f, struct output *o) {
    struct encoder e = {
        .profile = p, .memory = &p->memory, .findings = f, .format = format, .flags = flags};
    if (flags == SPROF42_ENCODE_PRESERVE && format->id == p->origin.format &&
        format_is_binary(format)) {
        encoder_use(&e, p->origin.layout);
        encoder_write(&e, o);
        return;
    }
    if (p->declared & HAD_REFUSED_SUM)
        report(f, RULE_LOSS_FEATURE, NO_PLACE,
               "repeats were added up at a loss, as an earlier attempt reported");
    if (!(flags & SPROF42_ENCODE_PRESERVE) || p->repeats)
        normalize(p, f, 0);
    if (!encoder_may_write(&e))
        p->declared |= HAD_REFUSED_SUM;
    e.features = profile_features(p);
    format->family->judge_losses(&e);
    if (f->memory->failed)
        return;
    bool changes_keys = e.features & ~format->facts.features & (SPROF42_CONTEXTS | SPROF42_HASHED);
    if (format->family->sorted_by_name || changes_keys)
        encode_projected(&e, o);
    else
        encode_planned(&e, o);
}

/* Encodes into `file` and reads it back, since a consumer is judged by the traits of the bytes. For
 * text, `file` is only a specimen. */
static bool encode_for_consumer(struct sprof42_profile *p, const struct format *format,
                                uint32_t flags, struct findings *f, struct output *file,
                                struct sprof42_info *info) {
    struct sprof42_options quiet = options_quiet(&f->options);
    /* The caller's limits are for input that it did not make. */
    quiet.max_input = quiet.max_inflated = UINT64_MAX;
    quiet.max_depth = quiet.max_name = UINT32_MAX;
    file->bytes.count = 0;
    encode(p, format, format_is_binary(format) ? flags : flags | ENCODE_SPECIMEN, f, file);
    if (findings_status(f, f->options.tolerance))
        return false;
    enum sprof42_status verdict = sprof42_check(file->bytes.at, file->bytes.count, &quiet, info);
    p->memory.failed |= verdict == SPROF42_NO_MEMORY;
    /* The one way in which a file of ours can come back wrong: releases 12 and 13 have no other
     * mark of a context than a bracket. */
    bool faithful = !verdict && !(info->features & ~profile_features(p) & SPROF42_CONTEXTS);
    if (!faithful)
        report(f, RULE_LOSS_UNWRITABLE, NO_PLACE, "the layout of %s cannot hold this profile: %s",
               f->options.consumer->name,
               verdict >= SPROF42_UNSUPPORTED
                   ? sprof42_status_text(verdict)
                   : "a name that starts with [ would be read as a context");
    return faithful;
}

/* Writes what encode_for_consumer() has judged, and whose findings it has reported. */
static void write_judged(struct sprof42_profile *p, const struct format *format, uint32_t flags,
                         const struct findings *f, const struct output *file, struct output *o) {
    if (format_is_binary(format)) {
        output_bytes(o, file->bytes.at, file->bytes.count);
        return;
    }
    struct sprof42_options quiet = options_quiet(&f->options);
    struct findings again;
    findings_init(&again, &quiet, &p->memory);
    encode(p, format, flags, &again, o);
}

static bool is_worth_a_trial(const struct format *format, const struct sprof42_consumer *consumer) {
    const struct sprof42_info plainest = {.format = format->id};
    return format->facts.writable && sprof42_consumer_reads(consumer, &plainest);
}

static struct shown advise_format(struct sprof42_profile *p, const struct format *refused,
                                  uint32_t flags, const struct findings *f, struct output *file) {
    struct sprof42_options options = options_quiet(&f->options);
    struct shown advice = {"; no format would do"};
    for (int lossy = 0; lossy < 2; lossy++) {
        options.tolerance = lossy ? SPROF42_LOSSY : SPROF42_EXACT;
        for (size_t i = 0; format_at(i); i++) {
            const struct format *format = format_at(i);
            struct findings trial;
            struct sprof42_info info;
            findings_init(&trial, &options, &p->memory);
            if (!is_worth_a_trial(format, options.consumer) ||
                !encode_for_consumer(p, format, 0, &trial, file, &info) ||
                !sprof42_consumer_reads(options.consumer, &info))
                continue;
            snprintf(advice.text, sizeof advice.text, "; %s would do%s%s", format->facts.name,
                     lossy ? ", with --lossy" : "",
                     format == refused && flags & SPROF42_ENCODE_PRESERVE ? ", without --preserve"
                                                                          : "");
            return advice;
        }
    }
    return advice;
}

static void judge_written_names(struct sprof42_profile *p, struct findings *f) {
    number_list totals = {0};
    for (size_t i = 0; i < p->store.functions.count; i++)
        add_to_name_totals(p, p->store.functions.at[i], &totals);
    judge_lookups(f->options.consumer, p, &totals, f);
    RELEASE(&p->memory, totals);
}

static enum sprof42_status encode_checked(struct sprof42_profile *p, const struct format *format,
                                          uint32_t flags, const struct sprof42_options *resolved,
                                          struct output *o) {
    if (!format || !format->facts.writable ||
        flags & ~(format->family->encode_flags | SPROF42_ENCODE_PRESERVE))
        return SPROF42_MISUSE;
    struct findings f;
    struct output file = {.memory = &p->memory};
    struct sprof42_info info;
    bool readable = true;
    findings_init(&f, resolved, &p->memory);
    if (!resolved->consumer) {
        encode(p, format, flags, &f, o);
    } else if (encode_for_consumer(p, format, flags, &f, &file, &info)) {
        readable = sprof42_consumer_reads(resolved->consumer, &info);
        if (readable) {
            judge_written_names(p, &f);
            write_judged(p, format, flags, &f, &file, o);
        } else {
            consumer_judge(resolved->consumer, &info, &f,
                           advise_format(p, format, flags, &f, &file).text);
        }
    }
    output_flush(o);
    RELEASE(&p->memory, file.bytes);
    findings_close(&f);
    enum sprof42_status status = findings_status(&f, resolved->tolerance);
    if (status)
        return status;
    return !readable ? SPROF42_REFUSED : o->write_failed ? SPROF42_WRITE_FAILED : SPROF42_OK;
}

enum sprof42_status sprof42_encode_to(struct sprof42_profile *profile, enum sprof42_format format,
                                      uint32_t flags, const struct sprof42_options *options,
                                      bool (*write)(void *sink, const void *bytes, size_t size),
                                      void *sink) {
    struct sprof42_options resolved = options_resolve(options);
    resolved.reallocate = profile->memory.reallocate;
    resolved.allocator = profile->memory.allocator;
    struct output o = {.memory = &profile->memory, .write = write, .sink = sink};
    enum sprof42_status status = encode_checked(profile, format_of(format), flags, &resolved, &o);
    RELEASE(&profile->memory, o.bytes);
    return status;
}

static bool collect_bytes(void *output, const void *bytes, size_t size) {
    output_bytes(output, bytes, size);
    return output_ok(output);
}

enum sprof42_status sprof42_encode(struct sprof42_profile *profile, enum sprof42_format format,
                                   uint32_t flags, const struct sprof42_options *options,
                                   void **data, size_t *size) {
    struct sprof42_options resolved = options_resolve(options);
    struct memory memory = memory_from(&resolved);
    struct output file = {.memory = &memory};
    enum sprof42_status status =
        sprof42_encode_to(profile, format, flags, options, collect_bytes, &file);
    /* The caller frees it by its size, so it keeps no spare capacity. */
    *data = status ? NULL
                   : memory_resize(&memory, file.bytes.at, file.bytes.capacity, file.bytes.count);
    *size = *data ? file.bytes.count : 0;
    if (!*data)
        RELEASE(&memory, file.bytes);
    return memory.failed ? SPROF42_NO_MEMORY : status;
}
