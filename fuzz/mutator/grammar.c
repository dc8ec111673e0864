/* The binary formats of SPEC.md as a table of shapes, and the lenient parser that follows it. */
#include "mutator/tree.h"

#include <string.h>
#include <zlib.h>

/* clang-format off */
#define FIELD(role_, coding_) {.role = (role_), .coding = (coding_)}
#define IF(trait, role_, coding_) {.role = (role_), .coding = (coding_), .when = (trait)}
#define LIST_IF(trait, coding_, shape) {.role = LIST, .coding = (coding_), .item = (shape), .when = (trait)}
#define LIST_OF(coding_, shape) LIST_IF(0, coding_, shape)
#define AHEAD(shape) {.role = COUNT_AHEAD, .coding = WORD, .item = (shape)}
#define BEHIND(shape) {.role = LIST_BEHIND, .item = (shape)}
#define SHAPE(...) (const struct element[]){__VA_ARGS__, {.role = END}}

#define TAIL FIELD(OPAQUE, REST)
#define START FIELD(OTHER, MAGIC), FIELD(VERSION, ULEB)
#define LOCATION FIELD(LINE, ULEB), FIELD(DISCRIMINATOR, ULEB)
#define SUMMARY_IF(trait) \
    IF(trait, SUMMARY, ULEB), IF(trait, SUMMARY, ULEB), IF(trait, SUMMARY, ULEB), \
    IF(trait, SUMMARY, ULEB), IF(trait, SUMMARY, ULEB), LIST_IF(trait, ULEB, CUTOFF_ENTRY)
#define BODY(name) \
    FIELD(name, ULEB), FIELD(TOTAL, ULEB), IF(V101, HEAD, ULEB), LIST_OF(ULEB, RECORD), \
    LIST_OF(ULEB, INLINEE), LIST_IF(VTABLES, ULEB, VTABLE_SITE)
#define META(name) \
    FIELD(name, ULEB), IF(CHECKSUMS, CHECKSUM, ULEB), IF(ATTRIBUTE_SETS, ATTRIBUTES, ULEB), \
    LIST_IF(NESTED_METADATA, ULEB, INLINEE_METADATA)
#define GCOV_PART FIELD(OTHER, WORD), FIELD(GCOV_LENGTH, WORD)
#define GCOV_SUMMARY \
    IF(GCOV3, OTHER, WORD), IF(GCOV3, SUMMARY, LONG), IF(GCOV3, SUMMARY, LONG), \
    IF(GCOV3, SUMMARY, LONG), IF(GCOV3, SUMMARY, LONG), IF(GCOV3, SUMMARY, LONG), \
    LIST_IF(GCOV3, LONG, GCOV_CUTOFF)
#define GCOV_BODY(name) \
    FIELD(name, WORD), AHEAD(GCOV_RECORD), AHEAD(GCOV_INLINEE), BEHIND(GCOV_RECORD), \
    BEHIND(GCOV_INLINEE)

static const struct element *const shapes[] = {
    [RAW_FILE] = SHAPE(START, SUMMARY_IF(V103), LIST_OF(ULEB, NAME_ENTRY),
                       LIST_OF(NOTHING, FUNCTION), TAIL),
    [COMPACT_FILE] = SHAPE(START, SUMMARY_IF(0), LIST_OF(ULEB, NAME_ENTRY),
                           IF(TRAILER, TABLE_OFFSET, LONG), LIST_OF(NOTHING, FUNCTION),
                           LIST_IF(TRAILER, ULEB, OFFSET_ENTRY), TAIL),
    [GCOV_FILE] = SHAPE(FIELD(OTHER, WORD), FIELD(GCOV_VERSION, WORD), FIELD(OTHER, WORD),
                        GCOV_SUMMARY, GCOV_PART, LIST_IF(GCOV3, WORD, GCOV_PATH),
                        LIST_OF(WORD, GCOV_NAME), GCOV_PART, LIST_OF(WORD, GCOV_FUNCTION),
                        IF(TRAILER, OTHER, WORD), IF(TRAILER, OTHER, WORD), IF(TRAILER, OTHER, WORD),
                        IF(TRAILER, OPAQUE, REST), TAIL),
    [EXT_FILE] = SHAPE(START, LIST_OF(LONG, SECTION)),
    /* A payload follows these, as the item's last child. */
    [SECTION] = SHAPE(FIELD(SECTION_TYPE, LONG), FIELD(SECTION_FLAGS, LONG),
                      FIELD(SECTION_OFFSET, LONG), FIELD(SECTION_SIZE, LONG),
                      IF(NEVER, ZLIB_SIZE, ULEB), IF(NEVER, ZLIB_SIZE, ULEB)),
    [SUMMARY_SECTION] = SHAPE(SUMMARY_IF(0), TAIL),
    [NAME_SECTION] = SHAPE(LIST_OF(ULEB, NAME_ENTRY), TAIL),
    [SYMBOL_SECTION] = SHAPE(LIST_OF(NOTHING, SYMBOL_ENTRY), TAIL),
    [OFFSET_SECTION] = SHAPE(LIST_OF(ULEB, OFFSET_ENTRY), TAIL),
    [METADATA_SECTION] = SHAPE(LIST_OF(NOTHING, METADATA), TAIL),
    [CONTEXT_SECTION] = SHAPE(LIST_OF(ULEB, CONTEXT_ENTRY), TAIL),
    [PROFILE_SECTION] = SHAPE(LIST_OF(NOTHING, FUNCTION), TAIL),
    [UNKNOWN_SECTION] = SHAPE(TAIL),
    [CUTOFF_ENTRY] = SHAPE(FIELD(CUTOFF, ULEB), FIELD(SUMMARY, ULEB), FIELD(SUMMARY, ULEB)),
    [NAME_ENTRY] = SHAPE({.role = TEXT, .coding = STRING, .unless = MD5 | FIXED_MD5},
                         {.role = HASH, .coding = ULEB, .when = MD5, .unless = FIXED_MD5},
                         IF(FIXED_MD5, HASH, LONG)),
    [SYMBOL_ENTRY] = SHAPE(FIELD(TEXT, STRING)),
    [OFFSET_ENTRY] = SHAPE(FIELD(KEY, ULEB), FIELD(BODY_OFFSET, ULEB)),
    [CONTEXT_ENTRY] = SHAPE(LIST_OF(ULEB, FRAME)),
    [FRAME] = SHAPE(FIELD(NAME, ULEB), LOCATION),
    [FUNCTION] = SHAPE({.role = HEAD, .coding = ULEB, .unless = V101}, BODY(KEY)),
    [RECORD] = SHAPE(LOCATION, FIELD(SAMPLES, ULEB), LIST_OF(ULEB, TARGET)),
    [TARGET] = SHAPE(FIELD(NAME, ULEB), FIELD(CALLS, ULEB)),
    [INLINEE] = SHAPE(LOCATION, BODY(NAME)),
    [VTABLE_SITE] = SHAPE(LOCATION, LIST_OF(ULEB, TARGET)),
    [METADATA] = SHAPE(META(KEY)),
    [INLINEE_METADATA] = SHAPE(LOCATION, META(NAME)),
    [GCOV_CUTOFF] = SHAPE(FIELD(CUTOFF, WORD), FIELD(SUMMARY, LONG), FIELD(SUMMARY, LONG)),
    [GCOV_PATH] = SHAPE(FIELD(TEXT, GCOV_STRING)),
    [GCOV_NAME] = SHAPE(FIELD(TEXT, GCOV_STRING), IF(GCOV3, FILE_INDEX, WORD)),
    [GCOV_FUNCTION] = SHAPE(FIELD(HEAD, LONG), IF(GCOV3, TIMESTAMP, LONG), GCOV_BODY(KEY)),
    [GCOV_RECORD] = SHAPE(FIELD(GCOV_LOCATION, WORD), AHEAD(GCOV_TARGET), FIELD(SAMPLES, LONG),
                          BEHIND(GCOV_TARGET)),
    [GCOV_TARGET] = SHAPE(FIELD(OTHER, WORD), FIELD(NAME, LONG), FIELD(CALLS, LONG)),
    [GCOV_INLINEE] = SHAPE(FIELD(GCOV_LOCATION, WORD), GCOV_BODY(NAME)),
};
/* clang-format on */

enum {
    MAGIC_SIZE = 9,
    GCOV_CALL_KIND = 7,
};

struct input {
    const uint8_t *start, *at, *end;
    const uint8_t *bodies_end; /* where a list without a count stops */
};

static bool read_fixed(struct input *in, size_t width, uint64_t *value) {
    if ((size_t)(in->end - in->at) < width)
        return false;
    *value = 0;
    for (size_t i = 0; i < width; i++)
        *value |= (uint64_t)*in->at++ << 8 * i;
    return true;
}

static bool read_uleb(struct input *in, struct node *node) {
    node->value = 0;
    for (unsigned length = 0; in->at < in->end && length < 10; length++) {
        uint8_t byte = *in->at++;
        node->value |= (uint64_t)(byte & 0x7f) << 7 * length;
        node->padding = length && !(byte & 0x7f) ? node->padding + 1 : 0;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool read_bytes(struct input *in, struct node *node, uint64_t size, bool to_nul) {
    if (size > (size_t)(in->end - in->at))
        return false;
    const uint8_t *nul = to_nul ? memchr(in->at, 0, size) : NULL;
    node->bytes = in->at;
    node->size = nul ? (size_t)(nul - in->at) : size;
    in->at += size;
    return true;
}

static bool read_field(struct sprof42_mutator *m, struct input *in, struct node *node) {
    size_t left = (size_t)(in->end - in->at);
    const uint8_t *nul;
    uint64_t length;
    switch (node->is.coding) {
    case ULEB:
        return read_uleb(in, node);
    case WORD:
        return read_fixed(in, 4, &node->value);
    case LONG:
        return read_fixed(in, 8, &node->value);
    case STRING:
        nul = memchr(in->at, 0, left);
        return nul && read_bytes(in, node, (size_t)(nul - in->at) + 1, true);
    case GCOV_STRING:
        return read_fixed(in, 4, &length) &&
               read_bytes(in, node, m->traits & PADDED_STRINGS ? 4 * length : length, true);
    case MAGIC:
        return read_bytes(in, node, MAGIC_SIZE, false);
    case REST:
        return read_bytes(in, node, left, false);
    default:
        return true;
    }
}

/* Names start out different from one another, and no hash is 0. */
static struct node fresh(struct element element, unsigned depth, size_t serial) {
    static const uint8_t letters[] = "abcdefghijklmnopqrstuvwxyz";
    uint64_t value = element.role == HASH ? serial + 1 : element.role == FILE_INDEX ? NO_FILE : 0;
    return (struct node){.is = element,
                         .depth = depth,
                         .value = value,
                         .bytes = letters + serial % 25,
                         .size = element.role == TEXT ? 2 : 0};
}

static struct node *push(struct sprof42_mutator *m, struct element element, unsigned depth) {
    if (m->count == m->max_nodes)
        return NULL;
    m->nodes[m->count] = fresh(element, depth, m->count);
    return &m->nodes[m->count++];
}

static void derive_section_traits(struct sprof42_mutator *m) {
    uint64_t flags[7] = {0};
    unsigned profile_sections = 0;
    bool context_table = false;
    for (const struct node *node = m->nodes; node + 1 < m->nodes + m->count; node++) {
        if (node->is.role != SECTION_TYPE)
            continue;
        if (node->value < COUNT_OF(flags))
            flags[node->value] |= node[1].value >> 32;
        context_table |= node->value == 6;
        profile_sections += node->value == 32;
    }
    bool contexts = flags[1] & 2 && context_table;
    m->traits = (flags[2] & 1 ? MD5 : 0) | (flags[2] & 2 ? FIXED_MD5 : 0) |
                (contexts ? CONTEXTS : 0) | (flags[1] & 32 ? VTABLES : 0) |
                (flags[5] & 1 ? CHECKSUMS : 0) | (flags[5] & 2 ? ATTRIBUTE_SETS : 0) |
                (!contexts && (context_table || profile_sections > 1) ? NESTED_METADATA : 0);
}

void tree_derive_traits(struct sprof42_mutator *m) {
    enum shape file = m->nodes[0].is.item;
    uint64_t version = m->nodes[2].value;
    m->traits &= TRAILER;
    if (file == RAW_FILE)
        m->traits |= (version == 101 ? V101 : 0) | (version == 103 || version == 104 ? V103 : 0);
    else if (file == COMPACT_FILE)
        m->traits |= MD5;
    else if (file == GCOV_FILE)
        m->traits |= version == 3 ? GCOV3 : version == 2 ? 0 : PADDED_STRINGS;
    else
        derive_section_traits(m);
}

/* Reads the field that was just pushed, and heeds what it says about the rest. */
static bool parse_field(struct sprof42_mutator *m, struct input *in, struct node *node) {
    if (!read_field(m, in, node))
        return false;
    if (node->is.role == VERSION || node->is.role == GCOV_VERSION)
        tree_derive_traits(m);
    if (node->is.role == TABLE_OFFSET) {
        if (node->value > (size_t)(in->end - in->start))
            return false;
        in->bodies_end = in->start + node->value;
    }
    return true;
}

/* Appends one item of that shape, and all that it holds. */
static bool parse(struct sprof42_mutator *m, struct input *in, enum role role, enum shape shape,
                  unsigned depth) {
    struct open_item {
        const struct element *next;
        uint64_t left; /* items of the list just before `next` */
        bool to_end;
    } stack[MAX_NESTING] = {{.next = shapes[shape]}};
    if (!push(m, (struct element){.role = role, .item = shape}, depth))
        return false;
    for (unsigned level = 1; level;) {
        struct open_item *top = &stack[level - 1];
        if (top->to_end ? in->at < in->bodies_end : top->left > 0) {
            enum shape item = top->next[-1].item;
            top->left -= !top->to_end;
            if (level == MAX_NESTING ||
                !push(m, (struct element){.role = ITEM, .item = item}, depth + 2 * level))
                return false;
            stack[level++] = (struct open_item){.next = shapes[item]};
        } else if (top->next->role == END) {
            level--;
        } else {
            struct node *node = push(m, *top->next++, depth + 2 * level - 1);
            bool present = node && tree_present(m, &node->is);
            if (!node || (present && !parse_field(m, in, node)))
                return false;
            top->to_end = node->is.role == LIST && node->is.coding == NOTHING;
            top->left = tree_is_list(node) ? tree_count_of(m, m->count - 1)->value : 0;
        }
    }
    return true;
}

static struct input input_of(const uint8_t *data, size_t size) {
    return (struct input){data, data, data + size, data + size};
}

static bool inflate_payload(struct sprof42_mutator *m, struct input *in) {
    struct node size = {0};
    uLongf plain = m->max_bytes - m->stored;
    for (int i = 0; i < 2; i++)
        if (!read_uleb(in, &size))
            return false;
    if (uncompress(m->store + m->stored, &plain, in->at, (uLong)(in->end - in->at)) != Z_OK)
        return false;
    *in = input_of(m->store + m->stored, plain);
    m->stored += plain;
    return true;
}

/* A payload that does not parse stays as bytes. */
static bool parse_payload(struct sprof42_mutator *m, size_t section, struct input file) {
    const struct node *entry = &m->nodes[section];
    uint64_t type = entry[1].value, offset = entry[3].value, size = entry[4].value;
    size_t file_size = (size_t)(file.end - file.start), first = m->count;
    offset = offset < file_size ? offset : file_size;
    struct input in =
        input_of(file.start + offset, size < file_size - offset ? size : file_size - offset);
    if (entry[2].value & 1 && !inflate_payload(m, &in))
        in.at = in.start;

    enum shape shape = type == 32 ? PROFILE_SECTION : UNKNOWN_SECTION;
    if (type >= 1 && type <= 6)
        shape = (enum shape)(SUMMARY_SECTION + type - 1);
    if (!parse(m, &in, PAYLOAD, shape, entry->depth + 1)) {
        m->count = first;
        in.at = in.start;
        if (!parse(m, &in, PAYLOAD, UNKNOWN_SECTION, entry->depth + 1))
            return false;
    }
    size_t count = m->count - first, at = tree_end(m, section);
    at = at < first ? at : first;
    memcpy(m->spare, m->nodes + first, count * sizeof *m->nodes);
    m->count = first;
    return tree_splice(m, at, at, count);
}

static enum shape file_shape(const uint8_t *data, size_t size) {
    if (size >= 4 && memcmp(data, "adcg", 4) == 0)
        return GCOV_FILE;
    if (size < MAGIC_SIZE || memcmp(data + 2, "\xd0\xb1\xf4\xc9\x94\xa8\x53", MAGIC_SIZE - 2) != 0)
        return NO_SHAPE;
    return data[0] == 0x82 ? COMPACT_FILE : data[0] == 0x84 ? EXT_FILE : RAW_FILE;
}

bool has_magic(const uint8_t *data, size_t size) {
    return file_shape(data, size) != NO_SHAPE;
}

static bool parse_file(struct sprof42_mutator *m, const uint8_t *data, size_t size,
                       unsigned traits) {
    struct input in = input_of(data, size);
    enum shape shape = file_shape(data, size);
    m->count = m->stored = 0;
    m->traits = traits;
    if (shape == NO_SHAPE || !parse(m, &in, ITEM, shape, 0))
        return false;
    tree_derive_traits(m);
    for (size_t i = 0; shape == EXT_FILE && i < m->count; i++)
        if (m->nodes[i].is.role == SECTION_TYPE && !parse_payload(m, i - 1, in))
            return false;
    return true;
}

bool tree_read(struct sprof42_mutator *m, const uint8_t *data, size_t size) {
    return parse_file(m, data, size, TRAILER) || parse_file(m, data, size, 0);
}

bool tree_add_items(struct sprof42_mutator *m, size_t list, size_t at, size_t items) {
    enum shape shape = m->nodes[list].is.item;
    unsigned depth = m->nodes[list].depth + 1;
    size_t width = 1, count = 0;
    while (shapes[shape][width - 1].role != END)
        width++;
    if (shape == SECTION || items > m->max_nodes / width)
        return false;
    while (items--) {
        m->spare[count++] = fresh((struct element){.role = ITEM, .item = shape}, depth, 0);
        for (const struct element *element = shapes[shape]; element->role != END; element++)
            m->spare[count++] = fresh(*element, depth + 1, m->count);
        if (shape == GCOV_TARGET)
            m->spare[count - width + 1].value = GCOV_CALL_KIND;
    }
    return tree_splice(m, at, at, count);
}
