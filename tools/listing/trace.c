#include "listing/trace.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOTE_SIZE = 72
};

/* Returns the array with room for `needed` items, or as it was if memory ran out. */
static void *grow(struct trace *trace, void *array, size_t *capacity, size_t needed, size_t each) {
    if (trace->failed || needed <= *capacity)
        return array;
    void *grown = needed < SIZE_MAX / 2 / each ? realloc(array, 2 * needed * each) : NULL;
    trace->failed = !grown;
    if (grown)
        *capacity = 2 * needed;
    return grown ? grown : array;
}

size_t trace_text(struct trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1, start = trace->text_size;
    va_end(arguments);
    trace->text = grow(trace, trace->text, &trace->text_capacity, start + size, 1);
    if (trace->failed)
        return 0;
    va_start(arguments, format);
    vsnprintf(trace->text + start, size, format, arguments);
    va_end(arguments);
    trace->text_size += size;
    return start;
}

void trace_mark(struct trace *trace, struct spot at, int nesting, size_t text) {
    trace->marks = grow(trace, trace->marks, &trace->mark_capacity, trace->mark_count + 1,
                        sizeof *trace->marks);
    if (!trace->failed)
        trace->marks[trace->mark_count++] =
            (struct mark){at, text, nesting, trace->text[text] == '#'};
}

static void keep_payload(struct trace *trace, const struct sprof42_field *field) {
    trace->payloads = grow(trace, trace->payloads, &trace->payload_capacity,
                           trace->payload_count + 1, sizeof *trace->payloads);
    uint8_t *copy = trace->failed ? NULL : malloc(field->value + 1);
    trace->failed = !copy;
    if (copy)
        trace->payloads[trace->payload_count++] = (struct payload){
            memcpy(copy, field->inflated, field->value), field->value, field->section};
}

static size_t note_of(struct trace *trace, const struct sprof42_name *name) {
    char shown[NOTE_SIZE];
    if (!name)
        return 0;
    if (!name->text)
        return trace_text(trace, "hash %llu", (unsigned long long)name->md5);
    return trace_text(trace, "\"%s\"", sprof42_escape(name->text, name->size, shown, sizeof shown));
}

static void on_field(void *context, const struct sprof42_field *field) {
    struct trace *trace = context;
    if (field->size == 0)
        return;
    if (field->coding == SPROF42_CODING_ZLIB)
        keep_payload(trace, field);
    size_t note = note_of(trace, field->meaning);
    trace->entries = grow(trace, trace->entries, &trace->entry_capacity, trace->entry_count + 1,
                          sizeof *trace->entries);
    if (!trace->failed)
        trace->entries[trace->entry_count++] = (struct entry){
            .at = {field->in_inflated ? field->section + 1 : 0, field->offset},
            .size = field->size,
            .value = field->value,
            .name = field->name,
            .note = note,
            .section = field->section,
            .depth = field->depth,
            .coding = field->coding,
        };
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct trace *trace = context;
    struct spot at = {0, 0};
    if (finding->place == SPROF42_PLACE_LINE)
        return;
    if (finding->place != SPROF42_PLACE_NONE)
        at = (struct spot){finding->place == SPROF42_PLACE_INFLATED ? finding->section + 1 : 0,
                           finding->offset};
    trace_mark(trace, at, 0,
               trace_text(trace, "# %s: %s [%s]", sprof42_class_name(finding->rule->rule_class),
                          finding->message, finding->rule->id));
}

bool entry_is_tag(const struct entry *entry) {
    return strstr(entry->name, "_tag");
}

int spot_compare(struct spot a, struct spot b) {
    if (a.space != b.space)
        return a.space < b.space ? -1 : 1;
    return (a.offset > b.offset) - (a.offset < b.offset);
}

static int compare_entries(const void *a, const void *b) {
    return spot_compare(((const struct entry *)a)->at, ((const struct entry *)b)->at);
}

static int compare_payloads(const void *a, const void *b) {
    uint32_t left = ((const struct payload *)a)->section;
    uint32_t right = ((const struct payload *)b)->section;
    return (left > right) - (left < right);
}

void trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options) {
    *trace = (struct trace){.data = data, .size = size};
    trace_text(trace, "%s", "");
    struct sprof42_options own = options ? *options : (struct sprof42_options)SPROF42_OPTIONS_INIT;
    own.context = trace;
    own.on_field = on_field;
    own.on_finding = on_finding;
    own.on_progress = NULL;
    struct sprof42_info info;
    if (sprof42_check(data, size, &own, &info) == SPROF42_NO_MEMORY)
        trace->failed = true;
    trace->format = info.format;
    if (trace->entry_count)
        qsort(trace->entries, trace->entry_count, sizeof *trace->entries, compare_entries);
    if (trace->payload_count)
        qsort(trace->payloads, trace->payload_count, sizeof *trace->payloads, compare_payloads);
}

/* Entries and marks both begin with their spot. */
static size_t first_from(const void *array, size_t count, size_t each, struct spot at) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const void *item = (const char *)array + middle * each;
        if (spot_compare(*(const struct spot *)item, at) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t trace_entry_from(const struct trace *trace, struct spot at) {
    return first_from(trace->entries, trace->entry_count, sizeof *trace->entries, at);
}

size_t trace_mark_from(const struct trace *trace, struct spot at) {
    return first_from(trace->marks, trace->mark_count, sizeof *trace->marks, at);
}

const struct payload *trace_payload(const struct trace *trace, uint32_t section) {
    struct payload key = {.section = section};
    if (!trace->payload_count)
        return NULL;
    return bsearch(&key, trace->payloads, trace->payload_count, sizeof key, compare_payloads);
}

void trace_free(struct trace *trace) {
    for (size_t i = 0; i < trace->payload_count; i++)
        free(trace->payloads[i].bytes);
    free(trace->payloads);
    free(trace->entries);
    free(trace->marks);
    free(trace->text);
}
