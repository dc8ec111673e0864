/* Decides what is written, and whether anything is, before the first byte goes out. */
#include "formats/encoder.h"
#include "model/combine.h"

#include <stdio.h>

enum {
    PROGRESS_FUNCTIONS = 1 << 12,
    ALL_ENCODE_FLAGS = 2 * SPROF42_ENCODE_SPLIT - 1
};

void encoder_advance(struct encoder *e) {
    const struct sprof42_options *options = &e->findings->options;
    if (++e->functions_done % PROGRESS_FUNCTIONS == 0 && options->on_progress)
        options->on_progress(options->context, e->functions_done,
                             e->profile->store.functions.count);
}

static bool encoder_may_write(const struct encoder *e) {
    return findings_status(e->findings, e->findings->options.tolerance) == SPROF42_OK;
}

static void index_table_entries(struct memory *m, const id_list *table, size_t ids,
                                id_list *indices) {
    if (!m->failed && COVER(m, *indices, ids))
        for (uint32_t i = 0; i < table->count; i++)
            indices->at[table->at[i]] = i;
}

static void encoder_use(struct encoder *e, const struct layout *layout) {
    const struct sprof42_profile *p = e->profile;
    e->layout = layout;
    index_table_entries(e->memory, &layout->names, p->names.entries.count, &e->name_indices);
    index_table_entries(e->memory, &layout->contexts, p->contexts.entries.count,
                        &e->context_indices);
}

static void encoder_write(struct encoder *e, struct output *o) {
    static void (*const writers[])(struct encoder *, struct output *) = {
        [SPROF42_TEXT] = text_write,  [SPROF42_RAW102] = raw_write, [SPROF42_RAW103] = raw_write,
        [SPROF42_EXT103] = ext_write, [SPROF42_GCOV2] = gcov_write,
    };
    if (encoder_may_write(e))
        writers[e->format](e, o);
    RELEASE(e->memory, e->name_indices);
    RELEASE(e->memory, e->context_indices);
    RELEASE(e->memory, e->open);
}

static void encode_planned(struct encoder *e, struct output *o) {
    struct layout plan = {0};
    if (e->format != SPROF42_TEXT)
        plan_layout(e, &plan);
    encoder_use(e, &plan);
    judge_names(e);
    if (e->format == SPROF42_EXT103 && encoder_may_write(e))
        ext_plan(e, &plan);
    if (e->format == SPROF42_GCOV2 && encoder_may_write(e))
        gcov_plan(e, &plan);
    encoder_write(e, o);
    layout_free(e->memory, &plan);
}

/* Writes a copy that is cut down to what the format holds, and sorted as the format wants. */
static void encode_projected(struct encoder *e, struct output *o) {
    struct sprof42_profile *original = e->profile, *copy = profile_new(&e->findings->options);
    uint32_t drop = ~sprof42_format_facts(e->format)->features & ~(uint32_t)SPROF42_HASHED;
    if (!copy) {
        e->memory->failed = true;
        return;
    }
    /* Both have the same allocator, and for this while one record of failure. */
    e->profile = copy;
    e->memory = e->findings->memory = o->memory = &copy->memory;
    profile_append(copy, original, 1, drop, NULL);
    /* Cutting down contexts or discriminators makes repeats. */
    if (!(e->flags & SPROF42_ENCODE_PRESERVE) ||
        e->features & drop & (SPROF42_CONTEXTS | SPROF42_WIDE_DISCRIMINATORS))
        normalize(copy, e->findings, e->format == SPROF42_GCOV2 ? COMBINE_BY_NAME : 0);
    e->features = profile_features(copy);
    if (!copy->memory.failed)
        encode_planned(e, o);
    original->memory.failed = copy->memory.failed;
    e->findings->memory = o->memory = &original->memory;
    sprof42_profile_free(copy);
}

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

static void encode(struct sprof42_profile *p, enum sprof42_format format, uint32_t flags,
                   struct findings *f, struct output *o) {
    struct encoder e = {
        .profile = p, .memory = &p->memory, .findings = f, .format = format, .flags = flags};
    if (flags == SPROF42_ENCODE_PRESERVE && format == p->layout.format && format != SPROF42_TEXT) {
        encoder_use(&e, &p->layout);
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
    e.dialect = choose_dialect(&e);
    judge_features(&e);
    if (f->memory->failed)
        return;
    bool holds_contexts = sprof42_format_facts(format)->features & SPROF42_CONTEXTS;
    if (format == SPROF42_GCOV2 || (e.features & SPROF42_CONTEXTS && !holds_contexts))
        encode_projected(&e, o);
    else
        encode_planned(&e, o);
}

/* Encodes into `file` and reads it back, since a consumer is judged by the traits of the bytes. */
static bool encode_for_consumer(struct sprof42_profile *p, enum sprof42_format format,
                                uint32_t flags, struct findings *f, struct output *file,
                                struct sprof42_info *info) {
    struct sprof42_options quiet = options_quiet(&f->options);
    file->bytes.count = 0;
    encode(p, format, flags, f, file);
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

static struct shown advise_format(struct sprof42_profile *p, const struct findings *f,
                                  struct output *file) {
    static const enum sprof42_format formats[] = {SPROF42_EXT103, SPROF42_RAW103, SPROF42_RAW102,
                                                  SPROF42_TEXT, SPROF42_GCOV2};
    struct sprof42_options options = options_quiet(&f->options);
    struct shown advice = {"; no format would do"};
    for (int lossy = 0; lossy < 2; lossy++) {
        options.tolerance = lossy ? SPROF42_LOSSY : SPROF42_EXACT;
        for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
            struct findings trial;
            struct sprof42_info info;
            findings_init(&trial, &options, &p->memory);
            if (!encode_for_consumer(p, formats[i], 0, &trial, file, &info) ||
                !sprof42_consumer_reads(options.consumer, &info))
                continue;
            snprintf(advice.text, sizeof advice.text, "; %s would do%s",
                     sprof42_format_facts(formats[i])->name, lossy ? ", with --lossy" : "");
            return advice;
        }
    }
    return advice;
}

static enum sprof42_status encode_checked(struct sprof42_profile *p, enum sprof42_format format,
                                          uint32_t flags, const struct sprof42_options *resolved,
                                          struct output *o) {
    const struct sprof42_format_facts *target = sprof42_format_facts(format);
    uint32_t allowed = format == SPROF42_EXT103 ? ALL_ENCODE_FLAGS : SPROF42_ENCODE_PRESERVE;
    if (!target || !target->writable || flags & ~allowed)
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
        if (readable)
            output_bytes(o, file.bytes.at, file.bytes.count);
        else
            consumer_judge(resolved->consumer, info.traits, &f, advise_format(p, &f, &file).text);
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
    enum sprof42_status status = encode_checked(profile, format, flags, &resolved, &o);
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
