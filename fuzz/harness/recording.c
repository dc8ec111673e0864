/* The parsers of recordings, for a small made-up program. The first byte chooses the options. A
 * profile that is produced must pass the comparison with its own recording. */
#include "oracle/oracle.h"
#include "program/include/counts.h"
#include "program/read/reading.h"

#include <string.h>

/* "work" lies from 0x1100 to 0x1200 with "mix" inlined, and "leaf" from there to 0x1240. */
static void make_program(void *context) {
    struct program *program = context;
    struct pool *pool = &program->pool;
    uint32_t work = program_define(program, sprof42_name_of("work"));
    uint32_t mix = program_define(program, sprof42_name_of("mix"));
    uint32_t leaf = program_define(program, sprof42_name_of("leaf"));
    program->layout = (struct layout){.path = "/srv/app", .build_id = "12ab", .is_fixed = true};
    POOL_ADD(pool, program->layout.segments, (struct segment){0x800, 0x1000, 0x2000});
    POOL_ADD(pool, program->layout.symbols, (struct symbol){0x1100, 0x100, work, true});
    POOL_ADD(pool, program->layout.symbols, (struct symbol){0x1200, 0x40, leaf, true});
    program_add_copy(program,
                     (struct copy){.function = work, .caller = SPROF42_NONE, .entry = 0x1100});
    program_add_copy(program, (struct copy){.function = mix, .call = {2, 1}});
    program_add_copy(program,
                     (struct copy){.function = leaf, .caller = SPROF42_NONE, .entry = 0x1200});
    for (uint32_t at = 0x1100; at < 0x1240; at += 16) {
        struct code_span span = {.low = at,
                                 .high = at + 16,
                                 .reach = at + 16,
                                 .factor = 1 + (at == 0x1180),
                                 .copy = at >= 0x1200 ? 2 : at / 64 % 2,
                                 .location = {1 + at / 16 % 3, 0},
                                 .source_line = at / 16 % 7};
        POOL_ADD(pool, program->line_spans, span);
        span.high = span.reach = at + 1;
        span.factor = 1;
        span.probe_type = at / 16 % 3 == 2 ? SPROF42_PROBE_DIRECT_CALL : SPROF42_PROBE_BLOCK;
        POOL_ADD(pool, program->probe_spans, span);
    }
    program->has_lines = program->has_probes = true;
}

static size_t read_input(void *context, char *bytes, size_t size) {
    struct bytes *input = context;
    size_t left = (size_t)(input->end - input->at);
    size = size < left ? size : left;
    memcpy(bytes, input->at, size);
    input->at += size;
    return size;
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    (void)context;
    REQUIRE(finding->rule->rule_class != SPROF42_CLASS_GATE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct program program;
    if (!size)
        return 0;
    REQUIRE(program.has_lines || pool_try(&program.pool, make_program, &program));
    struct recording *recording = recording_new(&program, (data[0] & 7) % (BASE_FILE + 1));
    struct bytes input = {.at = data + 1, .end = data + size};
    struct recording_source source = {.name = "input", .read = read_input, .context = &input};
    struct program_error error;
    if (recording_read(recording, &source, &error) == SPROF42_OK) {
        struct sprof42_options options = {.struct_size = sizeof options, .on_finding = on_finding};
        struct profile_kind kind = {NULL, SPROF42_EXT103, data[0] & 8 ? SPROF42_PROBES : 0};
        struct produced made;
        enum sprof42_status status =
            profile_produce(&(struct produce_request){recording, kind, &options}, &made);
        /* Greater counts may overflow a total. */
        REQUIRE(!status || made.account.all >= UINT32_MAX);
        if (made.account.all < UINT32_MAX)
            counts_judge(
                &(struct count_request){made.profile, kind.format, &program, recording, &options});
        sprof42_profile_free(made.profile);
    } else {
        REQUIRE(strncmp(error.message, "input:", strlen("input:")) == 0);
    }
    recording_free(recording);
    return 0;
}
