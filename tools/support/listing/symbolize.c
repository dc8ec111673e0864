/* A size or an offset that is right becomes a formula, so that it stays right when the listing is
 * edited. One that is wrong stays a number, so that the fault stays too.
 *
 * The fields say what needs a formula, so nothing here asks for the file's format. */
#include "support/listing/trace.h"

#include <inttypes.h>
#include <string.h>

#define FOR_EACH_FIELD(each, trace, start)                                                         \
    for (struct trace_field each = trace_field_from(trace, start); (each).name;                    \
         (each) = field_after(trace, each))

#define FILE_START ((struct spot){0, 0})
#define FUNCTION_LABEL "function_%" PRIu32 "_%" PRIx64

struct section {
    uint64_t type, offset, size;
    struct spot offset_field, size_field;
    uint32_t index;
    bool labelled;
};

static struct trace_field field_after(const struct trace *trace, struct trace_field field) {
    return trace_field_from(trace, field_end(field));
}

static struct trace_field first_field(const struct trace *trace, const char *name) {
    FOR_EACH_FIELD (field, trace, FILE_START) {
        if (field_is(field, name))
            return field;
    }
    return (struct trace_field){0};
}

static void open_block(struct trace *trace, struct spot at, const char *kind, size_t number) {
    trace_mark(trace, at, MARK_OPEN, "%s_%zu {", kind, number);
}

static void close_block(struct trace *trace, struct spot at) {
    trace_mark(trace, at, MARK_CLOSE, "}");
}

/* A function's label has the offset that it was found at, so that it is known before it is seen. */
static void label_functions(struct trace *trace) {
    for (uint32_t space = 0; space < trace->space_capacity; space++) {
        FOR_EACH_FIELD (field, trace, ((struct spot){space, 0})) {
            if (field_is(field, "head"))
                trace_mark(trace, field.at, MARK_LABEL, FUNCTION_LABEL ":", space, field.at.offset);
        }
    }
}

/* `base` is what the offset counts from, unless that is the start of the function's space. */
static void point_at_function(struct trace *trace, struct trace_field offset, struct spot at,
                              const char *base) {
    if (field_is(trace_field(trace, at), "head"))
        trace_mark(trace, offset.at, MARK_FORMULA, FUNCTION_LABEL "%s", at.space, at.offset, base);
}

static int by_index(const void *a, const void *b) {
    const struct section *left = a, *right = b;
    return ORDER(left->index, right->index);
}

static int by_extent(const void *a, const void *b) {
    const struct section *left = a, *right = b;
    if (left->offset != right->offset)
        return ORDER(left->offset, right->offset);
    return left->size != right->size ? ORDER(left->size, right->size) : by_index(a, b);
}

static void label_sections(struct trace *trace, struct section *sections, uint32_t count) {
    uint64_t taken = field_end(trace_field(trace, sections[count - 1].size_field)).offset;
    uint64_t file_size = trace_space(trace, 0)->size;
    qsort(sections, count, sizeof *sections, by_extent);
    for (struct section *s = sections; s < sections + count; s++) {
        struct spot start = {0, s->offset}, end = {0, s->offset + s->size};
        if (s->offset < taken || s->offset > file_size || s->size > file_size - s->offset ||
            trace_is_inside(trace, start) || trace_is_inside(trace, end))
            continue;
        taken = end.offset;
        open_block(trace, start, "section", s->index);
        close_block(trace, end);
        trace_mark(trace, s->offset_field, MARK_FORMULA, "section_%" PRIu32, s->index);
        trace_mark(trace, s->size_field, MARK_FORMULA, "size(section_%" PRIu32 ")", s->index);
        s->labelled = true;
    }
    qsort(sections, count, sizeof *sections, by_index);
}

static void point_into_section(struct trace *trace, struct trace_field offset,
                               const struct section *s) {
    char base[32];
    snprintf(base, sizeof base, " - section_%" PRIu32, s->index);
    if (trace_space(trace, s->index + 1))
        point_at_function(trace, offset, (struct spot){s->index + 1, offset.value}, "");
    else if (s->labelled && offset.value < s->size)
        point_at_function(trace, offset, (struct spot){0, s->offset + offset.value}, base);
}

static void point_from_table(struct trace *trace, const struct section *table,
                             const struct section *bodies) {
    const struct trace_space *inflated = trace_space(trace, table->index + 1);
    struct spot at = {inflated ? table->index + 1 : 0, inflated ? 0 : table->offset};
    if (!inflated && !table->labelled)
        return;
    for (uint64_t end = at.offset + (inflated ? inflated->size : table->size); at.offset < end;
         at.offset++) {
        struct trace_field field = trace_field(trace, at);
        if (field_is(field, "function_offset"))
            point_into_section(trace, field, bodies);
    }
}

/* The nth offset table belongs to the nth profile section. */
static void point_from_tables(struct trace *trace, const struct section *sections, uint32_t count) {
    for (uint32_t table = 0, bodies = 0; table < count; table++) {
        if (sections[table].type != SPROF42_SECTION_OFFSETS)
            continue;
        while (bodies < count && sections[bodies].type != SPROF42_SECTION_BODIES)
            bodies++;
        if (bodies < count)
            point_from_table(trace, &sections[table], &sections[bodies++]);
    }
}

/* The codec inflates a section only if its two sizes are right. */
static void measure_stream(struct trace *trace, const struct section *s) {
    struct trace_field plain = trace_field(trace, (struct spot){0, s->offset});
    trace_mark(trace, plain.at, MARK_FORMULA, "plain(stream_%" PRIu32 ")", s->index);
    trace_mark(trace, field_end(plain), MARK_FORMULA, "size(stream_%" PRIu32 ")", s->index);
}

static void symbolize_extensible(struct trace *trace, struct trace_field section_count) {
    struct trace_field type = field_after(trace, section_count);
    if (!field_is(type, "section_type")) /* the codec reads the table only if all of it is there */
        return;
    uint32_t count = (uint32_t)section_count.value;
    struct section *sections = pool_allocate(&trace->pool, count, sizeof *sections);
    for (uint32_t i = 0; i < count; i++) {
        struct trace_field offset = field_after(trace, field_after(trace, type));
        struct trace_field size = field_after(trace, offset);
        sections[i] =
            (struct section){type.value, offset.value, size.value, offset.at, size.at, i, false};
        type = field_after(trace, size);
        if (trace_space(trace, i + 1))
            measure_stream(trace, &sections[i]);
    }
    label_sections(trace, sections, count);
    point_from_tables(trace, sections, count);
    label_functions(trace);
}

static void symbolize_compact(struct trace *trace, struct trace_field position) {
    struct spot table = {0, position.value};
    if (field_is(trace_field(trace, table), "offset_count")) {
        trace_mark(trace, table, MARK_LABEL, "table:");
        trace_mark(trace, position.at, MARK_FORMULA, "table");
    }
    FOR_EACH_FIELD (field, trace, table) {
        if (field_is(field, "function_offset"))
            point_at_function(trace, field, (struct spot){0, field.value}, "");
    }
    label_functions(trace);
}

/* The codec gives a string only if its length and its padding are right. */
static bool is_measured_in_words(const struct trace *trace, struct trace_field length,
                                 struct trace_field string) {
    return length.value != string.size || field_is(field_after(trace, string), "padding");
}

static void measure_string(struct trace *trace, struct trace_field length,
                           struct trace_field string, size_t number) {
    struct trace_field padding = trace_field(trace, field_end(string));
    bool padded = field_is(padding, "padding"),
         in_words = is_measured_in_words(trace, length, string);
    trace_mark(trace, length.at, MARK_FORMULA, "%s(%s_%zu)", in_words ? "words" : "size",
               string.name, number);
    open_block(trace, string.at, string.name, number);
    /* Even a name that needs no padding may need some after an edit. */
    if (padded)
        trace_mark(trace, padding.at, MARK_FORMULA, "align 4");
    else if (in_words)
        trace_mark(trace, field_end(string), MARK_LABEL, "padding align 4");
    close_block(trace, field_end(padded ? padding : string));
}

/* Gives a part of a GCC file the formula for its length word, which leaves out timestamps. Where
 * strings are not padded, the length of the names is not their size, and stays a number. */
static void measure_part(struct trace *trace, struct trace_field length, size_t number) {
    struct trace_field last = length;
    uint64_t left_out = 0;
    bool measurable = true;
    FOR_EACH_FIELD (field, trace, field_end(length)) {
        if (field_is_tag(field))
            break;
        left_out += field_is(field, "timestamp") ? field.size / 4 : 0;
        measurable &=
            field.coding != SPROF42_CODING_STRING || is_measured_in_words(trace, last, field);
        last = field;
    }
    measurable &=
        field_end(length).offset + 4 * (length.value + left_out) == field_end(last).offset;
    if (measurable && left_out)
        trace_mark(trace, length.at, MARK_FORMULA, "words(part_%zu) - %" PRIu64, number, left_out);
    else if (measurable)
        trace_mark(trace, length.at, MARK_FORMULA, "words(part_%zu)", number);
    if (measurable)
        open_block(trace, field_end(length), "part", number);
    size_t strings = 0;
    for (struct trace_field field = length; field.at.offset < last.at.offset;) {
        struct trace_field next = field_after(trace, field);
        if (next.coding == SPROF42_CODING_STRING)
            measure_string(trace, field, next, strings++);
        field = next;
    }
    if (measurable)
        close_block(trace, field_end(last));
}

static void symbolize_gcov(struct trace *trace) {
    size_t parts = 0;
    FOR_EACH_FIELD (field, trace, FILE_START) {
        struct trace_field next = trace_field(trace, field_end(field));
        if (field_is_tag(field) && next.name && strstr(next.name, "_length"))
            measure_part(trace, next, parts++);
    }
}

static int rank_of(const struct trace_mark *mark) {
    return mark->role < MARK_COMMENT ? 0 : (int)mark->role;
}

static int compare_marks(const void *a, const void *b) {
    const struct trace_mark *left = a, *right = b;
    int order = spot_compare(left, right);
    if (order == 0)
        order = rank_of(left) - rank_of(right);
    return order ? order : ORDER(left->serial, right->serial);
}

void trace_symbolize(struct trace *trace) {
    struct trace_field version = field_after(trace, trace_field(trace, FILE_START));
    struct trace_field third = field_after(trace, version);
    struct trace_field position = first_field(trace, "table_position");
    if (field_is(third, "section_count"))
        symbolize_extensible(trace, third);
    else if (field_is(third, "stamp"))
        symbolize_gcov(trace);
    else if (position.name)
        symbolize_compact(trace, position);
    LIST_SORT(trace->marks, compare_marks);
}
