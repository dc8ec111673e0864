#include "listing/trace.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOTE_SIZE = 72,
    NO_FIELD = 0,
    INSIDE_FIELD = MAX_KINDS + 1,
};

struct cell {
    uint8_t kind;  /* the index in trace.kinds plus 1, NO_FIELD or INSIDE_FIELD */
    uint8_t depth; /* of inlining, up to 255 */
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

/* The same, with the new items zeroed. */
static void *cover(struct trace *trace, void *array, size_t *capacity, size_t needed, size_t each) {
    size_t old = *capacity;
    char *grown = grow(trace, array, capacity, needed, each);
    if (*capacity > old)
        memset(grown + old * each, 0, (*capacity - old) * each);
    return grown;
}

/* Stores a string, and returns its place within trace.text. */
PRINTF_LIKE(2, 0)
static size_t store_formatted(struct trace *trace, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1, start = trace->text_size;
    va_end(again);
    trace->text = grow(trace, trace->text, &trace->text_capacity, start + size, 1);
    if (trace->failed)
        return 0;
    vsnprintf(trace->text + start, size, format, arguments);
    trace->text_size += size;
    return start;
}

PRINTF_LIKE(2, 3) static size_t store_text(struct trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t text = store_formatted(trace, format, arguments);
    va_end(arguments);
    return text;
}

static void add_mark(struct trace *trace, struct mark mark) {
    trace->marks =
        grow(trace, trace->marks, &trace->mark_capacity, trace->mark_count + 1, sizeof mark);
    if (!trace->failed)
        trace->marks[trace->mark_count++] = mark;
}

void trace_mark(struct trace *trace, struct spot at, enum mark_role role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t text = store_formatted(trace, format, arguments);
    va_end(arguments);
    add_mark(trace, (struct mark){.at = at, .text = text, .role = role});
}

/* The codec frees an inflated payload before the listing is printed, so a payload is copied. */
static void add_space(struct trace *trace, uint32_t index, const uint8_t *bytes, size_t size) {
    trace->spaces = cover(trace, trace->spaces, &trace->space_capacity, (size_t)index + 1,
                          sizeof *trace->spaces);
    if (trace->failed)
        return;
    struct space *space = &trace->spaces[index];
    *space = (struct space){bytes, size, calloc(size + 1, sizeof *space->cells), NULL};
    if (index > 0)
        space->bytes = space->payload = malloc(size + 1);
    if (space->payload)
        memcpy(space->payload, bytes, size);
    trace->failed = !space->cells || (index > 0 && !space->payload);
}

/* The codec's field names are constants, so their addresses tell them apart. */
static struct kind *kind_of(struct trace *trace, const struct sprof42_field *field) {
    for (struct kind *kind = trace->kinds; kind < trace->kinds + trace->kind_count; kind++) {
        if (kind->name == field->name && kind->coding == field->coding)
            return kind;
    }
    if (trace->kind_count == MAX_KINDS)
        return NULL;
    trace->kinds[trace->kind_count] = (struct kind){.name = field->name, .coding = field->coding};
    return &trace->kinds[trace->kind_count++];
}

static void keep_note(struct trace *trace, struct kind *kind, size_t index,
                      const struct sprof42_name *name) {
    char shown[NOTE_SIZE];
    kind->notes = cover(trace, kind->notes, &kind->note_capacity, index + 1, sizeof *kind->notes);
    if (trace->failed || kind->notes[index])
        return;
    if (name->text)
        kind->notes[index] = store_text(
            trace, "\"%s\"", sprof42_escape(name->text, name->size, shown, sizeof shown));
    else
        kind->notes[index] = store_text(trace, "hash %llu", (unsigned long long)name->md5);
}

static void on_field(void *context, const struct sprof42_field *field) {
    struct trace *trace = context;
    struct spot at = {field->in_inflated ? field->section + 1 : 0, field->offset};
    struct kind *kind = kind_of(trace, field);
    if (field->size == 0 || !kind || trace->failed)
        return;
    struct cell *cells = trace->spaces[at.space].cells + at.offset;
    cells[0].kind = (uint8_t)(kind - trace->kinds + 1);
    cells[0].depth = (uint8_t)(field->depth < UINT8_MAX ? field->depth : UINT8_MAX);
    for (uint64_t i = 1; i < field->size; i++)
        cells[i].kind = INSIDE_FIELD;
    if (field->meaning)
        keep_note(trace, kind, (size_t)field->value, field->meaning);
    if (field->coding == SPROF42_CODING_ZLIB) {
        add_space(trace, field->section + 1, field->inflated, (size_t)field->value);
        add_mark(trace, (struct mark){.at = at, .section = field->section, .role = MARK_STREAM});
    }
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct spot at = {0, 0};
    if (finding->place == SPROF42_PLACE_LINE)
        return;
    if (finding->place != SPROF42_PLACE_NONE)
        at = (struct spot){finding->place == SPROF42_PLACE_INFLATED ? finding->section + 1 : 0,
                           finding->offset};
    trace_mark(context, at, MARK_COMMENT, "# %s: %s [%s]",
               sprof42_class_name(finding->rule->rule_class), finding->message, finding->rule->id);
}

void trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options) {
    *trace = (struct trace){0};
    store_text(trace, "%s", "");
    add_space(trace, 0, data, size);
    struct sprof42_options own = options ? *options : (struct sprof42_options)SPROF42_OPTIONS_INIT;
    own.context = trace;
    own.on_field = on_field;
    own.on_finding = on_finding;
    own.on_progress = NULL;
    struct sprof42_info info;
    if (sprof42_check(data, size, &own, &info) == SPROF42_NO_MEMORY)
        trace->failed = true;
    trace->format = info.format;
}

const struct space *trace_space(const struct trace *trace, uint32_t space) {
    bool present = space < trace->space_capacity && trace->spaces[space].cells;
    return present ? &trace->spaces[space] : NULL;
}

static unsigned kind_at(const struct space *space, uint64_t offset) {
    return space && offset < space->size ? space->cells[offset].kind : NO_FIELD;
}

bool trace_is_inside(const struct trace *trace, struct spot at) {
    return kind_at(trace_space(trace, at.space), at.offset) == INSIDE_FIELD;
}

/* The codec has accepted these bytes, so the number fits. */
static uint64_t value_of(const uint8_t *bytes, uint64_t size, enum sprof42_coding coding) {
    bool uleb = coding == SPROF42_CODING_ULEB;
    uint64_t value = 0;
    if (!uleb && coding != SPROF42_CODING_U32 && coding != SPROF42_CODING_U64)
        return 0;
    while (size-- > 0)
        value = uleb ? value << 7 | (bytes[size] & 0x7fU) : value << 8 | bytes[size];
    return value;
}

struct field trace_field(const struct trace *trace, struct spot at) {
    const struct space *space = trace_space(trace, at.space);
    unsigned number = kind_at(space, at.offset);
    if (number == NO_FIELD || number == INSIDE_FIELD)
        return (struct field){.at = at};
    const struct kind *kind = &trace->kinds[number - 1];
    struct field field = {.name = kind->name,
                          .at = at,
                          .size = 1,
                          .depth = space->cells[at.offset].depth,
                          .coding = kind->coding};
    while (kind_at(space, at.offset + field.size) == INSIDE_FIELD)
        field.size++;
    field.value = value_of(space->bytes + at.offset, field.size, field.coding);
    field.note = trace->text + (field.value < kind->note_capacity ? kind->notes[field.value] : 0);
    return field;
}

struct field trace_field_from(const struct trace *trace, struct spot at) {
    const struct space *space = trace_space(trace, at.space);
    struct field field = trace_field(trace, at);
    while (!field.name && space && ++at.offset < space->size)
        field = trace_field(trace, at);
    return field;
}

bool field_is(struct field field, const char *name) {
    return field.name && strcmp(field.name, name) == 0;
}

bool field_is_tag(struct field field) {
    return field.name && strstr(field.name, "_tag");
}

int spot_compare(struct spot a, struct spot b) {
    if (a.space != b.space)
        return a.space < b.space ? -1 : 1;
    return (a.offset > b.offset) - (a.offset < b.offset);
}

size_t trace_mark_from(const struct trace *trace, struct spot at) {
    size_t low = 0, high = trace->mark_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spot_compare(trace->marks[middle].at, at) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void trace_free(struct trace *trace) {
    for (size_t i = 0; i < trace->space_capacity; i++) {
        free(trace->spaces[i].cells);
        free(trace->spaces[i].payload);
    }
    for (size_t i = 0; i < trace->kind_count; i++)
        free(trace->kinds[i].notes);
    free(trace->spaces);
    free(trace->marks);
    free(trace->text);
}
