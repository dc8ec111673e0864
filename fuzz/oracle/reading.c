/* What must hold between a file, its fields, its findings, its verdict and its decoding. */
#include "oracle/oracle.h"

#include <stdlib.h>
#include <string.h>

#define UNDECODABLE (BIT(SPROF42_CLASS_MALFORMED) | BIT(SPROF42_CLASS_UNSUPPORTED))

struct fields {
    struct reading *reading;
    uint8_t *seen; /* for each byte of the file */
    uint64_t covered, covered_inflated;
};

static uint64_t uleb_value(const uint8_t *bytes, uint64_t size) {
    REQUIRE(size >= 1 && size <= 10 && (size < 10 || bytes[9] <= 1));
    uint64_t value = 0;
    for (uint64_t i = 0; i < size; i++) {
        REQUIRE((bytes[i] >= 0x80) == (i + 1 < size));
        value |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
    }
    return value;
}

static void on_field(void *context, const struct sprof42_field *field) {
    struct fields *fields = ((struct watch *)context)->extra;
    struct reading *reading = fields->reading;
    if (field->in_inflated) {
        fields->covered_inflated += field->size;
    } else {
        REQUIRE(field->offset <= reading->size && field->size <= reading->size - field->offset);
        REQUIRE(field->bytes == reading->data + field->offset);
        for (uint64_t at = field->offset; at < field->offset + field->size; at++)
            REQUIRE(fields->seen[at]++ == 0);
        fields->covered += field->size;
    }
    switch (field->coding) {
    case SPROF42_CODING_ULEB:
        REQUIRE(field->value == uleb_value(field->bytes, field->size));
        break;
    case SPROF42_CODING_U32:
    case SPROF42_CODING_U64:
        REQUIRE(field->size == (field->coding == SPROF42_CODING_U32 ? 4 : 8));
        REQUIRE(field->value == oracle_little_endian(field->bytes, field->size));
        break;
    case SPROF42_CODING_STRING:
        REQUIRE(field->size > 0 && field->bytes[field->size - 1] == 0);
        break;
    case SPROF42_CODING_ZLIB:
        reading->inflated += field->value;
        REQUIRE(reading->inflated <= reading->watch.options.max_inflated);
        break;
    case SPROF42_CODING_BYTES:
        break;
    }
}

static void require_verdict(enum sprof42_status verdict, uint32_t classes) {
    if (classes & BIT(SPROF42_CLASS_MALFORMED))
        REQUIRE(verdict == SPROF42_MALFORMED);
    else if (classes & BIT(SPROF42_CLASS_INVALID))
        REQUIRE(verdict == SPROF42_INVALID);
    else if (classes & BIT(SPROF42_CLASS_UNSUPPORTED))
        REQUIRE(verdict == SPROF42_UNSUPPORTED || verdict == SPROF42_LIMIT);
    else
        REQUIRE(verdict == SPROF42_OK);
}

void oracle_check(struct reading *reading, const uint8_t *data, size_t size) {
    oracle_step("check");
    *reading = (struct reading){.data = data, .size = size};
    struct fields fields = {.reading = reading, .seen = calloc(size + 1, 1)};
    REQUIRE(fields.seen);
    struct watch *watch = &reading->watch;
    watch_reading(watch, SPROF42_EXACT, size);
    watch->options.on_field = on_field;
    watch->options.hash_seed = 2; /* decoding has another, and must find the same */
    watch->extra = &fields;

    uint64_t before = oracle_heap.peak = oracle_heap.live;
    enum sprof42_status verdict = sprof42_check(data, size, &watch->options, &reading->info);
    watch->extra = NULL;
    free(fields.seen);
    REQUIRE(oracle_heap.live == before);
    REQUIRE(oracle_heap.peak - before <= SPROF42_MEMORY_BOUND(size + reading->inflated));

    REQUIRE(verdict == reading->info.verdict);
    require_verdict(verdict, watch->classes);
    REQUIRE(watch->last_offset <= size);
    if (verdict == SPROF42_OK && reading->info.format != SPROF42_TEXT)
        REQUIRE(fields.covered == size && fields.covered_inflated == reading->inflated);
    reading->decodes = !(watch->classes & UNDECODABLE);
}

static bool same_info(const struct sprof42_info *a, const struct sprof42_info *b) {
    return a->verdict == b->verdict && a->format == b->format && a->version == b->version &&
           a->features == b->features && a->functions == b->functions &&
           a->inlinees == b->inlinees && a->records == b->records && a->targets == b->targets &&
           a->names == b->names && a->symbols == b->symbols && a->samples == b->samples &&
           a->depth == b->depth && a->traits == b->traits;
}

static void require_counts(const struct sprof42_profile *profile, const struct sprof42_info *info) {
    struct sprof42_view view = sprof42_profile_view(profile);
    struct sprof42_info seen = {0};
    for (size_t f = 0; f < view.function_count; f++) {
        const struct sprof42_instance *top = &view.instances[view.functions[f].instance];
        seen.inlinees += top->extent - 1;
        for (const struct sprof42_instance *body = top; body < top + top->extent; body++) {
            seen.depth = body->depth > seen.depth ? body->depth : seen.depth;
            seen.records += body->record_count;
            for (uint32_t r = 0; r < body->record_count; r++) {
                const struct sprof42_record *record = &view.records[body->first_record + r];
                seen.samples = oracle_add(seen.samples, record->count);
                seen.targets += record->target_count;
            }
        }
    }
    REQUIRE(view.function_count == info->functions && seen.inlinees == info->inlinees);
    REQUIRE(seen.records == info->records && seen.targets == info->targets);
    REQUIRE(seen.samples == info->samples && seen.depth == info->depth);
}

/* Decoding is lent "threads" that run each task at once, and must find what checking did alone. */
static void *start_task(void *threads, void (*task)(void *argument), void *argument) {
    (void)threads;
    task(argument);
    return argument;
}

static void finish_task(void *threads, void *started) {
    (void)threads;
    (void)started;
}

struct sprof42_profile *oracle_decode(const struct reading *reading,
                                      enum sprof42_tolerance tolerance) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    watch_reading(&watch, tolerance, reading->size);
    watch.options.start_task = start_task;
    watch.options.finish_task = finish_task;
    uint64_t before = oracle_heap.peak = oracle_heap.live;
    enum sprof42_status status =
        sprof42_decode(reading->data, reading->size, &watch.options, &info, &profile);
    REQUIRE(oracle_heap.peak - before <= SPROF42_MEMORY_BOUND(reading->size + reading->inflated));
    REQUIRE(watch.findings == reading->watch.findings);
    REQUIRE(same_info(&info, &reading->info));

    bool tolerated = tolerance == SPROF42_LOSSY || info.verdict == SPROF42_OK ||
                     (tolerance == SPROF42_REPAIR && !watch.unrepairable);
    REQUIRE((status == SPROF42_OK) == (reading->decodes && tolerated));
    REQUIRE((status == SPROF42_OK) == (profile != NULL));
    if (profile && info.verdict == SPROF42_OK)
        require_counts(profile, &info);
    return profile;
}
