/* Whether two files are spelt alike, apart from the choices that section 10 of SPEC.md calls free.
 * A file becomes a list of tokens in which those choices leave no trace. */
#include "oracle/oracle.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SECTIONS = 16, /* twice what a canonical file has */
};

#define COMPRESSED_FLAG ((uint64_t)1)
#define HASH_FLAGS ((uint64_t)3 << 32) /* MD5 and fixed-length */
#define UNIQ_FLAG ((uint64_t)1 << 34)
#define VTABLES_FLAG ((uint64_t)1 << 37)

struct token {
    const char *field;
    uint64_t value;
};

struct tokens {
    struct token *at;
    size_t count, capacity;
};

struct spelling {
    uint32_t features;
    bool has_names;
    bool loose;
    struct tokens ordered, unordered;
    struct sprof42_section sections[MAX_SECTIONS];
    size_t section_count;
};

static void add(struct tokens *tokens, const char *field, uint64_t value) {
    if (tokens->count == tokens->capacity) {
        tokens->capacity = 2 * tokens->capacity + 256;
        struct token *grown = realloc(tokens->at, tokens->capacity * sizeof *grown);
        REQUIRE(grown);
        tokens->at = grown;
    }
    tokens->at[tokens->count++] = (struct token){field, value};
}

/* ---- Text ---- */

struct line {
    const uint8_t *at;
    size_t size; /* without the line feed */
};

static bool is_line(struct line line, const char *text) {
    return line.size == strlen(text) && memcmp(line.at, text, line.size) == 0;
}

static bool is_vtable_line(struct line line) {
    static const char mark[] = ": vtables ";
    const uint8_t *colon = memchr(line.at, ':', line.size);
    /* Without a count the line has only the space that belongs to the mark. */
    return colon && (size_t)(line.at + line.size - colon) > strlen(mark) &&
           memcmp(colon, mark, strlen(mark)) == 0;
}

static void spell_text(struct spelling *spelling, const uint8_t *data, size_t size) {
    for (const uint8_t *at = data, *end = data + size; at < end;) {
        const uint8_t *feed = memchr(at, '\n', (size_t)(end - at));
        struct line line = {at, (size_t)((feed ? feed : end) - at)};
        at = feed ? feed + 1 : end;
        size_t indent = 0;
        while (indent < line.size && line.at[indent] == ' ')
            indent++;
        struct line item = {line.at + indent, line.size - indent};
        if (feed && indent && (is_line(item, "!Flat") || is_line(item, "!CFGChecksum: 0"))) {
            spelling->loose = true; /* the line is free, but its place is not */
            continue;
        }
        if (indent && is_vtable_line(item) && line.at[line.size - 1] == ' ')
            line.size--;
        add(&spelling->ordered, "line", oracle_hash(feed != NULL, line.at, line.size));
    }
}

/* ---- Binary formats ---- */

static bool is_field(const struct sprof42_field *field, const char *name) {
    return strcmp(field->name, name) == 0;
}

/* Sizes and offsets follow from the content and its compression, and indices from the order of the
 * tables. A conforming file has them right, so only their padding tells. */
static bool is_derived(const struct spelling *spelling, const struct sprof42_field *field) {
    bool hashed = spelling->features & SPROF42_HASHED;
    return is_field(field, "plain_size") || is_field(field, "packed_size") ||
           is_field(field, "function_offset") || (hashed && is_field(field, "context_index"));
}

static bool is_free(const struct sprof42_field *field) {
    return field->coding == SPROF42_CODING_ZLIB || is_field(field, "counter_count") ||
           is_field(field, "min_counter") ||
           (is_field(field, "modules_length") && field->value <= 1) ||
           (is_field(field, "vtable_site_count") && field->value == 0);
}

static bool is_padded(const struct sprof42_field *field) {
    return field->coding == SPROF42_CODING_ULEB && field->size > 1 &&
           field->bytes[field->size - 1] == 0;
}

static bool take_table_entry(struct spelling *spelling, const struct sprof42_field *field) {
    if (is_field(field, "section_type") && spelling->section_count < MAX_SECTIONS)
        spelling->sections[spelling->section_count++].type = field->value;
    if (spelling->section_count == 0)
        return false;
    struct sprof42_section *section = &spelling->sections[spelling->section_count - 1];
    if (is_field(field, "section_flags"))
        section->flags = field->value;
    else if (is_field(field, "section_offset"))
        section->offset = field->value;
    else if (is_field(field, "section_size"))
        section->size = field->value;
    else
        return false;
    return true;
}

static void on_field(void *context, const struct sprof42_field *field) {
    struct spelling *spelling = ((struct watch *)context)->extra;
    if (is_padded(field))
        add(&spelling->ordered, "padding", 0);
    if (take_table_entry(spelling, field) || is_derived(spelling, field) || is_free(field))
        return;

    bool hashed = spelling->features & SPROF42_HASHED;
    bool in_metadata = field->section < spelling->section_count &&
                       spelling->sections[field->section].type == SPROF42_SECTION_METADATA;
    uint64_t value = hashed && field->meaning ? sprof42_name_md5(*field->meaning)
                                              : oracle_hash(0, field->bytes, field->size);
    /* Among hashed names, every order that depends on names is free. */
    add(hashed || in_metadata ? &spelling->unordered : &spelling->ordered, field->name, value);
}

/* Where a section starts, counted in sections, since compression changes their sizes. */
static uint64_t place_of(const struct spelling *spelling, uint64_t offset) {
    uint64_t before = 0;
    bool on_boundary = false;
    for (size_t i = 0; i < spelling->section_count; i++) {
        struct sprof42_section other = spelling->sections[i];
        before += other.size && other.offset < offset;
        on_boundary |=
            other.size && (offset == other.offset || offset == other.offset + other.size);
    }
    return on_boundary ? before : UINT64_MAX;
}

static void spell_table(struct spelling *spelling) {
    for (size_t i = 0; i < spelling->section_count; i++) {
        struct sprof42_section section = spelling->sections[i];
        uint64_t free_flags = COMPRESSED_FLAG;
        /* Without a name, no profile remembers that its names were hashed. */
        if (section.type == SPROF42_SECTION_NAMES && (section.flags & HASH_FLAGS) == HASH_FLAGS)
            free_flags |= spelling->has_names ? UNIQ_FLAG : UNIQ_FLAG | HASH_FLAGS;
        if (section.type == SPROF42_SECTION_SUMMARY && !(spelling->features & SPROF42_VTABLES))
            free_flags |= VTABLES_FLAG;
        add(&spelling->ordered, "section_flags", section.flags & ~free_flags);
        add(&spelling->ordered, "section_offset", place_of(spelling, section.offset));
        add(&spelling->ordered, "section_size", section.size > 0);
    }
}

static int by_field_and_value(const void *a, const void *b) {
    const struct token *left = a, *right = b;
    int order = strcmp(left->field, right->field);
    return order ? order : (left->value > right->value) - (left->value < right->value);
}

static void spell_binary(struct spelling *spelling, const uint8_t *data, size_t size) {
    struct watch watch;
    watch_start(&watch, SPROF42_EXACT);
    watch_unlimited(&watch);
    watch.options.on_field = on_field;
    watch.extra = spelling;
    REQUIRE(sprof42_check(data, size, &watch.options, NULL) == SPROF42_OK);
    spell_table(spelling);
    spelling->loose = spelling->features & SPROF42_HASHED;
    if (spelling->unordered.count)
        qsort(spelling->unordered.at, spelling->unordered.count, sizeof(struct token),
              by_field_and_value);
}

/* ---- Comparing ---- */

static const char *first_difference(struct tokens a, struct tokens b) {
    size_t i = 0;
    while (i < a.count && i < b.count && by_field_and_value(&a.at[i], &b.at[i]) == 0)
        i++;
    return i < a.count ? a.at[i].field : i < b.count ? b.at[i].field : NULL;
}

struct likeness spelling_compare(const struct sprof42_info *info, const uint8_t *a, size_t a_size,
                                 const uint8_t *b, size_t b_size) {
    struct spelling first = {.features = info->features, .has_names = info->names > 0};
    struct spelling second = first;
    void (*spell)(struct spelling *, const uint8_t *, size_t) =
        info->format == SPROF42_TEXT ? spell_text : spell_binary;
    spell(&first, a, a_size);
    spell(&second, b, b_size);
    const char *field = first_difference(first.ordered, second.ordered);
    if (!field)
        field = first_difference(first.unordered, second.unordered);
    free(first.ordered.at);
    free(first.unordered.at);
    free(second.ordered.at);
    free(second.unordered.at);
    return (struct likeness){field, first.loose};
}
