/* A size or an offset that is right becomes a formula, so that it stays right when the listing is
 * edited. One that is wrong stays a number, so that the fault stays too. */
#include "listing/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    TYPE_OFFSETS = 4,
    TYPE_BODIES = 32,
    ENTRY_FIELDS = 4, /* type, flags, offset, size */
};

struct section {
    struct entry *fields;
    uint64_t offset, size;
    uint32_t index;
    uint32_t bodies; /* for an offset table, the section that it points into */
    bool labelled;
};

static bool is(const struct entry *entry, const char *name) {
    return strcmp(entry->name, name) == 0;
}

static uint64_t end_of(const struct entry *entry) {
    return entry->at.offset + entry->size;
}

static struct entry *entry_at(const struct trace *trace, struct spot at) {
    size_t index = trace_entry_from(trace, at);
    bool found = index < trace->entry_count && !spot_compare(trace->entries[index].at, at);
    return found ? &trace->entries[index] : NULL;
}

static bool inside_field(const struct trace *trace, uint64_t offset) {
    size_t index = trace_entry_from(trace, (struct spot){0, offset});
    return index > 0 && end_of(&trace->entries[index - 1]) > offset;
}

static void open_block(struct trace *trace, uint64_t offset, const char *kind, size_t number) {
    trace_mark(trace, (struct spot){0, offset}, 1, trace_text(trace, "%s_%zu {", kind, number));
}

static void close_block(struct trace *trace, uint64_t offset) {
    trace_mark(trace, (struct spot){0, offset}, -1, trace_text(trace, "}"));
}

/* A function's label has the offset that it was found at, so that it is known before it is seen. */
static void label_functions(struct trace *trace) {
    for (size_t i = 0; i < trace->entry_count; i++) {
        struct spot at = trace->entries[i].at;
        if (is(&trace->entries[i], "head"))
            trace_mark(trace, at, 0,
                       trace_text(trace, "function_%" PRIu32 "_%" PRIx64 ":", at.space, at.offset));
    }
}

/* `base` is what the offset counts from, unless that is the start of the function's space. */
static void point_at_function(struct trace *trace, struct entry *entry, struct spot at,
                              uint32_t section, const char *base) {
    const struct entry *head = entry_at(trace, at);
    if (head && is(head, "head") && head->section == section)
        entry->formula =
            trace_text(trace, "function_%" PRIu32 "_%" PRIx64 "%s", at.space, at.offset, base);
}

static int by_index(const void *a, const void *b) {
    const struct section *left = a, *right = b;
    return (left->index > right->index) - (left->index < right->index);
}

static int by_extent(const void *a, const void *b) {
    const struct section *left = a, *right = b;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    if (left->size != right->size)
        return left->size < right->size ? -1 : 1;
    return by_index(a, b);
}

static void label_sections(struct trace *trace, struct section *sections, uint32_t count) {
    uint64_t taken = end_of(&sections[count - 1].fields[ENTRY_FIELDS - 1]);
    qsort(sections, count, sizeof *sections, by_extent);
    for (struct section *s = sections; s < sections + count; s++) {
        if (s->offset < taken || s->offset > trace->size || s->size > trace->size - s->offset ||
            inside_field(trace, s->offset) || inside_field(trace, s->offset + s->size))
            continue;
        taken = s->offset + s->size;
        open_block(trace, s->offset, "section", s->index);
        close_block(trace, taken);
        s->fields[2].formula = trace_text(trace, "section_%" PRIu32, s->index);
        s->fields[3].formula = trace_text(trace, "size(section_%" PRIu32 ")", s->index);
        s->labelled = true;
    }
    qsort(sections, count, sizeof *sections, by_index);
}

/* The nth offset table belongs to the nth profile section. */
static void pair_sections(struct section *sections, uint32_t count) {
    for (uint32_t table = 0, bodies = 0; table < count; table++) {
        if (sections[table].fields->value != TYPE_OFFSETS)
            continue;
        while (bodies < count && sections[bodies].fields->value != TYPE_BODIES)
            bodies++;
        if (bodies < count)
            sections[table].bodies = bodies++;
    }
}

static void point_into_section(struct trace *trace, struct entry *entry, const struct section *s) {
    char base[32];
    snprintf(base, sizeof base, " - section_%" PRIu32, s->index);
    if (trace_payload(trace, s->index))
        point_at_function(trace, entry, (struct spot){s->index + 1, entry->value}, s->index, "");
    else if (s->labelled && entry->value < s->size)
        point_at_function(trace, entry, (struct spot){0, s->offset + entry->value}, s->index, base);
}

static void measure_stream(struct trace *trace, struct entry *stream) {
    struct entry *plain = stream - 2, *packed = stream - 1;
    if (is(plain, "plain_size") && plain->value == stream->value)
        plain->formula = trace_text(trace, "plain(stream_%" PRIu32 ")", stream->section);
    if (is(packed, "packed_size") && packed->value == stream->size)
        packed->formula = trace_text(trace, "size(stream_%" PRIu32 ")", stream->section);
}

static void symbolize_extensible(struct trace *trace) {
    uint32_t count = 0;
    for (size_t i = 0; i < trace->entry_count; i++)
        count += is(&trace->entries[i], "section_size");
    struct section *sections = count ? calloc(count, sizeof *sections) : NULL;
    if (!sections) {
        trace->failed |= count > 0;
        return;
    }
    struct entry *fields = trace->entries;
    while (!is(fields, "section_type"))
        fields++;
    for (uint32_t i = 0; i < count; i++, fields += ENTRY_FIELDS)
        sections[i] =
            (struct section){fields, fields[2].value, fields[3].value, i, SPROF42_NONE, false};
    label_sections(trace, sections, count);
    pair_sections(sections, count);
    for (struct entry *entry = fields; entry < trace->entries + trace->entry_count; entry++) {
        if (entry->coding == SPROF42_CODING_ZLIB)
            measure_stream(trace, entry);
        else if (is(entry, "function_offset") && entry->section < count &&
                 sections[entry->section].bodies < count)
            point_into_section(trace, entry, &sections[sections[entry->section].bodies]);
    }
    free(sections);
    label_functions(trace);
}

static void symbolize_compact(struct trace *trace) {
    for (size_t i = 0; i < trace->entry_count; i++) {
        struct entry *entry = &trace->entries[i];
        struct spot target = {0, entry->value};
        if (is(entry, "function_offset")) {
            point_at_function(trace, entry, target, entry->section, "");
        } else if (is(entry, "table_position") && entry_at(trace, target) &&
                   is(entry_at(trace, target), "offset_count")) {
            trace_mark(trace, target, 0, trace_text(trace, "table:"));
            entry->formula = trace_text(trace, "table");
        }
    }
    label_functions(trace);
}

/* The codec gives a name only if its length and its padding are right. */
static void measure_name(struct trace *trace, struct entry *length, const struct entry *end,
                         size_t number) {
    struct entry *name = length + 1;
    struct entry *last = name + 1 < end && is(name + 1, "padding") ? name + 1 : name;
    bool exact = trace->format == SPROF42_GCOV2;
    length->formula = trace_text(trace, "%s(name_%zu)", exact ? "size" : "words", number);
    open_block(trace, name->at.offset, "name", number);
    /* Even a name that needs no padding may need some after an edit. */
    if (last != name)
        last->formula = trace_text(trace, "align 4");
    else if (!exact)
        trace_mark(trace, (struct spot){0, end_of(name)}, 0, trace_text(trace, "padding align 4"));
    close_block(trace, end_of(last));
}

/* Each part is a tag, a length word and the fields up to the next tag. */
static void symbolize_gcov(struct trace *trace) {
    struct entry *end = trace->entries + trace->entry_count;
    size_t parts = 0, names = 0;
    for (struct entry *tag = trace->entries, *next; tag + 1 < end; tag = next) {
        for (next = tag + 1; next < end && !entry_is_tag(next);)
            next++;
        struct entry *length = tag + 1;
        /* In version 2 the length of the names is that of their padded form, not their size. */
        bool right = entry_is_tag(tag) && !(trace->format == SPROF42_GCOV2 && parts == 0) &&
                     end_of(length) + 4 * length->value == end_of(next - 1);
        if (right) {
            length->formula = trace_text(trace, "words(part_%zu)", parts);
            open_block(trace, end_of(length), "part", parts);
        }
        for (struct entry *entry = length; entry + 1 < next; entry++) {
            if (is(entry, "name_length"))
                measure_name(trace, entry, next, names++);
        }
        if (right)
            close_block(trace, end_of(next - 1));
        parts += entry_is_tag(tag);
    }
}

/* At one spot, labels and blocks come in the order that they were made, and comments last. */
static int compare_marks(const void *a, const void *b) {
    const struct mark *left = a, *right = b;
    int order = spot_compare(left->at, right->at);
    if (order == 0)
        order = left->comment - right->comment;
    return order ? order : (left->text > right->text) - (left->text < right->text);
}

void trace_symbolize(struct trace *trace) {
    if (trace->format == SPROF42_COMPACT)
        symbolize_compact(trace);
    else if (trace->format == SPROF42_EXT103)
        symbolize_extensible(trace);
    else if (trace->format >= SPROF42_GCOV704 && trace->entry_count)
        symbolize_gcov(trace);
    if (trace->mark_count)
        qsort(trace->marks, trace->mark_count, sizeof *trace->marks, compare_marks);
}
