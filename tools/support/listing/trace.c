#include "support/listing/trace.h"

#include <stdarg.h>
#include <string.h>

enum {
    NOTE_SIZE = 72,
    MARK_SIZE = 1024, /* holds the longest finding */
    NO_FIELD = 0,
    INSIDE_FIELD = MAX_KINDS + 1,
};

struct cell {
    uint8_t kind;  /* the index in trace.kinds plus 1, NO_FIELD or INSIDE_FIELD */
    uint8_t depth; /* of inlining, up to 255 */
};

/* Returns the array with room for `needed` items, of which the new ones are zeroed. */
static void *cover(struct trace *trace, void *array, size_t *capacity, size_t needed, size_t each) {
    if (needed <= *capacity)
        return array;
    char *grown = pool_resize(&trace->pool, array, 2 * needed, each);
    memset(grown + *capacity * each, 0, (2 * needed - *capacity) * each);
    *capacity = 2 * needed;
    return grown;
}

void trace_mark(struct trace *trace, struct spot at, enum mark_role role, const char *format, ...) {
    char text[MARK_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct trace_mark mark = {at, pool_text(&trace->pool, text, strlen(text)), trace->marks.count,
                              0, role};
    POOL_ADD(&trace->pool, trace->marks, mark);
}

static void add_space(struct trace *trace, uint32_t index, const void *bytes, size_t size) {
    trace->spaces = cover(trace, trace->spaces, &trace->space_capacity, (size_t)index + 1,
                          sizeof *trace->spaces);
    trace->spaces[index] =
        (struct trace_space){bytes, size, pool_allocate(&trace->pool, size, sizeof(struct cell))};
}

/* The codec's field names are constants, so their addresses tell them apart. */
static struct trace_kind *kind_of(struct trace *trace, const struct sprof42_field *field) {
    for (struct trace_kind *kind = trace->kinds; kind < trace->kinds + trace->kind_count; kind++) {
        if (kind->name == field->name && kind->coding == field->coding)
            return kind;
    }
    if (trace->kind_count == MAX_KINDS)
        return NULL;
    trace->kinds[trace->kind_count] =
        (struct trace_kind){.name = field->name, .coding = field->coding};
    return &trace->kinds[trace->kind_count++];
}

static void keep_note(struct trace *trace, struct trace_kind *kind, size_t index,
                      const struct sprof42_name *name) {
    char shown[NOTE_SIZE];
    kind->notes = cover(trace, kind->notes, &kind->note_capacity, index + 1, sizeof *kind->notes);
    if (kind->notes[index])
        return;
    if (name->text)
        kind->notes[index] = pool_format(
            &trace->pool, "\"%s\"", sprof42_escape(name->text, name->size, shown, sizeof shown));
    else
        kind->notes[index] = pool_format(&trace->pool, "hash %llu", (unsigned long long)name->md5);
}

static void on_field(void *context, const struct sprof42_field *field) {
    struct trace *trace = context;
    struct spot at = {field->in_inflated ? field->section + 1 : 0, field->offset};
    struct trace_kind *kind = kind_of(trace, field);
    if (field->size == 0 || !kind)
        return;
    struct cell *cells = trace->spaces[at.space].cells + at.offset;
    cells[0].kind = (uint8_t)(kind - trace->kinds + 1);
    cells[0].depth = (uint8_t)(field->depth < UINT8_MAX ? field->depth : UINT8_MAX);
    for (uint64_t i = 1; i < field->size; i++)
        cells[i].kind = INSIDE_FIELD;
    if (field->meaning)
        keep_note(trace, kind, (size_t)field->value, field->meaning);
    if (field->coding == SPROF42_CODING_ZLIB) {
        /* The codec frees an inflated payload before the listing is printed. */
        char *payload =
            pool_text(&trace->pool, (const char *)field->inflated, (size_t)field->value);
        add_space(trace, field->section + 1, payload, (size_t)field->value);
        trace_mark(trace, at, MARK_STREAM, "%s", "");
        LIST_LAST(trace->marks).section = field->section;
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

bool trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options) {
    *trace = (struct trace){.pool = must_pool()};
    add_space(trace, 0, data, size);
    struct sprof42_options own = options ? *options : (struct sprof42_options)SPROF42_OPTIONS_INIT;
    own.context = trace;
    own.on_field = on_field;
    own.on_finding = on_finding;
    own.on_progress = NULL;
    struct sprof42_info info;
    enum sprof42_status status = sprof42_check(data, size, &own, &info);
    trace->format = info.format;
    return status != SPROF42_NO_MEMORY;
}

const struct trace_space *trace_space(const struct trace *trace, uint32_t space) {
    bool present = space < trace->space_capacity && trace->spaces[space].cells;
    return present ? &trace->spaces[space] : NULL;
}

static unsigned kind_at(const struct trace_space *space, uint64_t offset) {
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

struct trace_field trace_field(const struct trace *trace, struct spot at) {
    const struct trace_space *space = trace_space(trace, at.space);
    unsigned number = kind_at(space, at.offset);
    if (number == NO_FIELD || number == INSIDE_FIELD)
        return (struct trace_field){.at = at};
    const struct trace_kind *kind = &trace->kinds[number - 1];
    struct trace_field field = {.name = kind->name,
                                .at = at,
                                .size = 1,
                                .depth = space->cells[at.offset].depth,
                                .coding = kind->coding};
    while (kind_at(space, at.offset + field.size) == INSIDE_FIELD)
        field.size++;
    field.value = value_of(space->bytes + at.offset, field.size, field.coding);
    field.note = field.value < kind->note_capacity ? kind->notes[field.value] : NULL;
    return field;
}

struct trace_field trace_field_from(const struct trace *trace, struct spot at) {
    const struct trace_space *space = trace_space(trace, at.space);
    struct trace_field field = trace_field(trace, at);
    while (!field.name && space && ++at.offset < space->size)
        field = trace_field(trace, at);
    return field;
}

bool field_is(struct trace_field field, const char *name) {
    return field.name && strcmp(field.name, name) == 0;
}

bool field_is_tag(struct trace_field field) {
    return field.name && strstr(field.name, "_tag");
}

int spot_compare(const void *first, const void *second) {
    const struct spot *a = first, *b = second;
    return a->space != b->space ? ORDER(a->space, b->space) : ORDER(a->offset, b->offset);
}
