#include "program/counts/tests/sketch.h"

#include "program/read/reading.h"

struct sketch sketch;

int sketch_start(void **state UNUSED) {
    struct program *program = calloc(1, sizeof *program);
    if (!program)
        return -1;
    program->built_by = (struct compiler){.family = SPROF42_LLVM, .major = 22};
    program->layout.path = "/srv/app";
    POOL_ADD(&program->pool, program->layout.segments, (struct segment){0x100, 0x100, 0x400000});
    sketch = (struct sketch){.program = program, .base = BASE_VIRTUAL, .source.name = "rec"};
    return 0;
}

int sketch_end(void **state UNUSED) {
    recording_free(sketch.recording);
    program_close(sketch.program);
    pool_empty(&sketch.pool);
    return 0;
}

/* ---- Building ---- */

uint32_t index_named(const char *name) {
    return program_define(sketch.program, sprof42_name_of(name));
}

struct function *entry_named(const char *name) {
    uint32_t index = index_named(name);
    return &sketch.program->functions.items[index];
}

void symbol(const char *name, uint64_t address, uint64_t size) {
    entry_named(name)->flags |= NAME_SYMBOL;
    POOL_ADD(&sketch.program->pool, sketch.program->layout.symbols,
             (struct symbol){.address = address, .size = size, .function = index_named(name)});
}

void alias(const char *name, const char *of) {
    uint32_t index = index_named(of);
    entry_named(name)->alias_of = index;
}

uint32_t described(const char *name, uint64_t entry) {
    return program_add_copy(
        sketch.program,
        (struct copy){.function = index_named(name), .caller = SPROF42_NONE, .entry = entry});
}

uint32_t function(const char *name, uint64_t address, uint64_t size) {
    symbol(name, address, size);
    return described(name, address);
}

static struct function *entry_of(uint32_t copy) {
    return &sketch.program->functions.items[sketch.program->copies.items[copy].function];
}

uint32_t inlinee(uint32_t caller, uint32_t line, const char *name) {
    return program_add_copy(
        sketch.program,
        (struct copy){.function = index_named(name), .caller = caller, .call.line = line});
}

struct code_span *row(uint32_t copy, uint64_t low, uint64_t high, uint32_t line) {
    struct program *program = sketch.program;
    program->has_lines = true;
    sites_add(&program->pool, &entry_of(copy)->lines,
              (struct site){(uint16_t)line, SITE_CODE, 0, SPROF42_NONE});
    struct code_span span = {.low = low, .high = high, .copy = copy, .factor = 1};
    span.location.line = line;
    span.source_line = 10 + line;
    POOL_ADD(&program->pool, program->line_spans, span);
    return &LIST_LAST(program->line_spans);
}

uint32_t four_lines(const char *name, uint64_t address) {
    uint32_t copy = function(name, address, 16);
    for (uint32_t line = 1; line <= 4; line++, address += 4)
        row(copy, address, address + 4, line);
    return copy;
}

void probe(uint32_t copy, uint64_t address, uint32_t id, enum sprof42_probe_type type) {
    struct program *program = sketch.program;
    program->has_probes = program->has_descriptors = true;
    if (!entry_of(copy)->checksums.count)
        POOL_ADD(&program->pool, entry_of(copy)->checksums, 7);
    uint16_t kind = type == SPROF42_PROBE_BLOCK ? SITE_CODE : SITE_CALL;
    sites_add(&program->pool, &entry_of(copy)->probes,
              (struct site){(uint16_t)id, kind, 0, SPROF42_NONE});
    struct code_span span = {.low = address, .high = address + 1, .copy = copy, .factor = 1};
    span.location.line = id;
    span.probe_type = type;
    POOL_ADD(&program->pool, program->probe_spans, span);
}

void block(uint32_t copy, uint64_t address, uint32_t id) {
    probe(copy, address, id, SPROF42_PROBE_BLOCK);
}

const struct program *finished(void) {
    if (!sketch.is_finished) {
        LIST_SORT(sketch.program->layout.symbols, compare_first_numbers);
        program_finish(sketch.program);
    }
    sketch.is_finished = true;
    return sketch.program;
}

/* ---- Recordings ---- */

static size_t read_text(void *context, char *bytes, size_t size) {
    const char **text = context;
    size = strnlen(*text, size);
    memcpy(bytes, *text, size);
    *text += size;
    return size;
}

const char *read_more(const char *text) {
    struct recording_source source = sketch.source;
    source.read = read_text;
    source.context = &text;
    struct program_error error;
    sketch.status = recording_read(sketch.recording, &source, &error);
    return sketch.status ? FORMAT("%s", error.message) : NULL;
}

const char *read_anew(const char *text) {
    recording_free(sketch.recording);
    sketch.recording = recording_new(finished(), sketch.base);
    return read_more(text);
}

static const char *list(const char *items) {
    char *lines = FORMAT("%s%s", items, *items ? " " : "");
    int count = 0;
    for (char *space; (space = strchr(lines, ' ')); count++)
        *space = '\n';
    return FORMAT("%d\n%s", count, lines);
}

const char *lists(const char *ranges, const char *branches) {
    return FORMAT("%s%s", list(ranges), list(branches));
}

const char *timer(const char *addresses) {
    return FORMAT("0\n%s0\n", list(addresses));
}

/* ---- Profiles ---- */

const char *produced(const char *recording) {
    assert_null(read_anew(recording));
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    struct produce_request request = {sketch.recording,
                                      profile_kind_for(finished(), NULL, sketch.format), &options};
    struct produced result;
    sketch.status = profile_produce(&request, &result);
    sketch.account = result.account;
    void *data = NULL;
    size_t size = 0;
    if (!sketch.status && result.has_counts)
        assert_int_equal(sprof42_encode(result.profile, SPROF42_TEXT, 0, NULL, &data, &size), 0);
    const char *text = size ? pool_text(&sketch.pool, data, size) : "";
    free(data);
    sprof42_profile_free(result.profile);
    return text;
}

static void add_finding(void *context, const struct sprof42_finding *finding) {
    const char **text = context;
    *text = FORMAT("%s%s: %s\n", *text, finding->rule->id, finding->message);
}

static void add_rule(void *context, const struct sprof42_finding *finding) {
    const char **text = context;
    if (strcmp(finding->rule->id, "SAMPLES-SHARE") != 0)
        *text = FORMAT("%s%s%s", *text, **text ? " " : "", finding->rule->id);
}

static const char *judged(const char *text, const char *recording,
                          void (*on_finding)(void *, const struct sprof42_finding *)) {
    if (recording)
        assert_null(read_anew(recording));
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.tolerance = SPROF42_LOSSY;
    struct sprof42_profile *profile;
    assert_int_equal(sprof42_decode(text, strlen(text), &options, NULL, &profile), SPROF42_OK);
    const char *said = "";
    options.on_finding = on_finding;
    options.context = &said;
    sketch.status = counts_judge(&(struct count_request){
        profile, SPROF42_TEXT, finished(), recording ? sketch.recording : NULL, &options});
    sprof42_profile_free(profile);
    return said;
}

const char *findings(const char *profile, const char *recording) {
    return judged(profile, recording, add_finding);
}

const char *rules(const char *profile, const char *recording) {
    return judged(profile, recording, add_rule);
}
