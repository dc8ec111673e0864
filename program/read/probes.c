/* The two sections that -fpseudo-probe-for-profiling adds. */
#include "program/read/reading.h"

#include <string.h>

enum {
    KIND_TYPE = 0x0f,
    KIND_SENTINEL = 0x20,
    KIND_HAS_DISCRIMINATOR = 0x40,
    KIND_HAS_DELTA = 0x80,
};

/* ---- Descriptors, which also cover the functions that exist only inlined ---- */

const char *descriptors_read(struct binary *binary, struct bytes bytes) {
    struct program *program = binary->program;
    while (bytes_left(&bytes)) {
        take_fixed(&bytes, 8); /* the hash of the name */
        uint64_t checksum = take_fixed(&bytes, 8);
        struct bytes text = take_part(&bytes, take_uleb(&bytes));
        if (bytes.failed)
            return "a descriptor runs past the end of .pseudo_probe_desc";
        struct sprof42_name name = {.text = (const char *)text.at,
                                    .size = (size_t)(text.end - text.at)};
        if (memchr(name.text, '\0', name.size))
            return "a name in .pseudo_probe_desc has a NUL byte";
        uint32_t index = program_define(program, name);
        POOL_ADD(&program->pool, program->functions.items[index].checksums, checksum);
        program->has_descriptors = true;
    }
    return NULL;
}

/* ---- Probes ---- */

struct open_node {
    uint32_t copy;
    uint64_t inlinees_left;
};

struct probe_reader {
    struct binary *binary;
    struct bytes bytes;
    LIST(struct open_node) open;
    uint64_t *symbol_addresses; /* by function, for `locate`; NULL otherwise */
    size_t symbol_functions;
    uint64_t address; /* of the previous probe */
    bool placed;      /* that address is known: the function's symbol was found */
    bool absolute;    /* up to clang 15, addresses run on from one function to the next */
    const char *fault;
};

static void start_at_symbol(struct probe_reader *reader, uint64_t md5) {
    const struct program *program = reader->binary->program;
    const struct function *function = program_find(program, md5);
    size_t index = function ? (size_t)(function - program->functions.items) : SIZE_MAX;
    reader->address = index < reader->symbol_functions ? reader->symbol_addresses[index] : 0;
    reader->placed = reader->address != 0;
}

/* False for a sentinel, which only names the symbol that the addresses start at. */
static bool read_probe(struct probe_reader *reader, uint32_t copy) {
    struct program *program = reader->binary->program;
    struct bytes *bytes = &reader->bytes;
    uint64_t id = take_uleb(bytes);
    uint8_t kind = (uint8_t)take_fixed(bytes, 1);
    size_t value_size = kind & KIND_SENTINEL ? sizeof(uint64_t) : reader->binary->address_size;
    uint64_t value = kind & KIND_HAS_DELTA ? take_sleb(bytes) : take_fixed(bytes, value_size);
    uint32_t discriminator = kind & KIND_HAS_DISCRIMINATOR ? (uint32_t)take_uleb(bytes) : 0;
    if (kind & KIND_SENTINEL) {
        start_at_symbol(reader, value);
        return false;
    }
    if (!(kind & KIND_HAS_DELTA))
        reader->absolute = reader->placed = true;
    reader->address = kind & KIND_HAS_DELTA ? reader->address + value : value;

    enum sprof42_probe_type type = kind & KIND_TYPE;
    if (type > SPROF42_PROBE_DIRECT_CALL)
        reader->fault = "a probe in .pseudo_probe is neither a block nor a call";
    if (id > LINE_MASK) /* no profile can name it */
        return true;
    sites_add(&program->pool,
              &program->functions.items[program->copies.items[copy].function].probes,
              (struct site){.line = (uint16_t)id,
                            .kind = type == SPROF42_PROBE_BLOCK ? SITE_CODE : SITE_CALL,
                            .discriminator = discriminator & sprof42_fs_mask(SPROF42_FS_BASE),
                            .callee = SPROF42_NONE});
    if (program->keeps_addresses && reader->placed)
        POOL_ADD(&program->pool, program->probe_spans,
                 (struct code_span){.low = reader->address,
                                    .high = reader->address + 1,
                                    .copy = copy,
                                    .factor = 1,
                                    .location = {(uint32_t)id, discriminator},
                                    .probe_type = type});
    return true;
}

static void read_node(struct probe_reader *reader) {
    struct program *program = reader->binary->program;
    struct bytes *bytes = &reader->bytes;
    struct copy copy = {.caller = SPROF42_NONE};
    if (reader->open.count) {
        LIST_LAST(reader->open).inlinees_left--;
        copy.caller = LIST_LAST(reader->open).copy;
        copy.call.line = take_uleb(bytes) & LINE_MASK;
    }
    uint64_t md5 = take_fixed(bytes, 8);
    uint64_t probes = take_uleb(bytes);
    uint64_t inlinees = take_uleb(bytes);
    copy.function = program_entry(program, (struct sprof42_name){.md5 = md5});
    bool is_own_symbol = copy.caller == SPROF42_NONE;
    if (!is_own_symbol)
        sites_add(&program->pool,
                  &program->functions.items[program->copies.items[copy.caller].function].probes,
                  (struct site){.line = (uint16_t)copy.call.line,
                                .kind = SITE_INLINED,
                                .callee = copy.function});
    else if (!reader->absolute)
        start_at_symbol(reader, md5);

    uint32_t index = program_add_copy(program, copy);
    uint64_t start = reader->address;
    size_t first_span = program->probe_spans.count;
    for (; probes && !bytes->failed; probes--)
        is_own_symbol &= read_probe(reader, index);
    if (copy.caller == SPROF42_NONE && program->keeps_addresses)
        POOL_ADD(
            reader->binary->pool, reader->binary->probe_roots,
            (struct probe_root){is_own_symbol && !reader->absolute ? copy.function : SPROF42_NONE,
                                start, first_span});
    program->functions.items[copy.function].probe_roots += is_own_symbol;
    POOL_ADD(reader->binary->pool, reader->open, (struct open_node){index, inlinees});
}

static void index_symbols(struct probe_reader *reader) {
    const struct binary *binary = reader->binary;
    reader->symbol_functions = binary->program->functions.count;
    reader->symbol_addresses =
        pool_allocate(binary->pool, reader->symbol_functions, sizeof(uint64_t));
    for (size_t i = 0; i < binary->layout.symbols.count; i++)
        reader->symbol_addresses[binary->layout.symbols.items[i].function] =
            binary->layout.symbols.items[i].address;
}

const char *probes_read(struct binary *binary, struct bytes bytes) {
    struct program *program = binary->program;
    struct probe_reader reader = {.binary = binary, .bytes = bytes};
    if (program->keeps_addresses && !program->is_relocatable)
        index_symbols(&reader);
    while (!reader.fault && (reader.open.count || bytes_left(&reader.bytes))) {
        if (!reader.open.count && !program->keeps_addresses)
            program->copies.count = 0;
        read_node(&reader);
        while (reader.open.count && !LIST_LAST(reader.open).inlinees_left)
            reader.open.count--;
        if (reader.bytes.failed)
            reader.fault = "a function's probes run past the end of .pseudo_probe";
    }
    program->has_probes = true;
    return reader.fault;
}

/* ---- Several definitions of one name ---- */

/* The entries of the definitions that the debug information describes, in the order of linking. */
struct definitions {
    LIST(uint64_t) entries;
    size_t nodes, moved;
};

void probes_tell_apart(struct binary *binary) {
    struct program *program = binary->program;
    const struct probe_root *roots = binary->probe_roots.items;
    size_t count = binary->probe_roots.count;
    if (!count)
        return;
    struct definitions *all = pool_allocate(binary->pool, program->functions.count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        if (roots[i].function != SPROF42_NONE)
            all[roots[i].function].nodes++;
    for (size_t i = 0; i < program->copies.count; i++) {
        const struct copy *copy = &program->copies.items[i];
        if (copy->entry && all[copy->function].nodes > 1)
            POOL_ADD(binary->pool, all[copy->function].entries, copy->entry);
    }
    for (size_t i = 0; i < count; i++) {
        struct definitions *of = roots[i].function == SPROF42_NONE ? NULL : &all[roots[i].function];
        if (!of || of->entries.count != of->nodes)
            continue;
        uint64_t shift = of->entries.items[of->moved++] - roots[i].start;
        size_t end = i + 1 < count ? roots[i + 1].first_span : program->probe_spans.count;
        for (size_t span = roots[i].first_span; span < end; span++) {
            program->probe_spans.items[span].low += shift;
            program->probe_spans.items[span].high += shift;
        }
    }
}
