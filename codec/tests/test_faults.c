/* Fails each allocation and each write of every operation. An operation that is hit must say so,
 * free all that it took, and report and write nothing that it would not have otherwise. */
#include "model.h"

enum {
    PLAIN = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS,
    RICH = PLAIN | SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_VTABLES,
    MAX_CLAIMS = 1 << 12
};

static struct job {
    const char *name;
    struct blob inputs[2];
    struct recipe recipe;
    enum sprof42_format format;
    uint32_t flags; /* of the encoder, or what a diff ignores */
} job;

/* What the run without a fault reported, hashed, and what it wrote. */
static struct {
    bool recording;
    uint64_t claims[MAX_CLAIMS];
    size_t claim_count;
    struct blob output;
} truth;

static size_t fault_at, faults_injected, written, writes, failing_write;
static bool keep_failing;

static void claim(const char *what, const char *detail, uint64_t number) {
    uint64_t hash = next_random(&number);
    for (const char *at = what; *at; at++)
        hash = hash * 131 + (uint8_t)*at;
    for (const char *at = detail; *at; at++)
        hash = hash * 131 + (uint8_t)*at;
    for (size_t i = 0; i < truth.claim_count; i++)
        if (truth.claims[i] == hash)
            return;
    require(truth.recording, "%s: failing allocation %zu invents %s: %s", job.name, fault_at, what,
            detail);
    require(truth.claim_count < MAX_CLAIMS, "%s: too many findings", job.name);
    truth.claims[truth.claim_count++] = hash;
}

static void claim_finding(void *context, const struct sprof42_finding *f) {
    (void)context;
    claim(f->rule->id, f->message, f->offset + (f->line << 32) + f->column);
}

static void claim_difference(void *context, const struct sprof42_difference *d) {
    (void)context;
    claim(d->what, d->name, d->value[0] * 3 + d->value[1]);
}

static bool write_piece(void *sink, const void *bytes, size_t size) {
    (void)sink;
    require(!failing_write || writes < failing_write, "%s: wrote after a failure", job.name);
    if (truth.recording)
        blob_add(&truth.output, bytes, size);
    require(size > 0 && written + size <= truth.output.size &&
                memcmp(truth.output.data + written, bytes, size) == 0,
            "%s: failing allocation %zu changes the bytes after %zu", job.name, fault_at, written);
    written += size;
    return ++writes != failing_write;
}

/* An operation calls this once its arguments are made. */
static void arm(void) {
    heap.calls = heap.tasks = written = writes = 0;
    heap.fail_at = fault_at;
    heap.keep_failing = keep_failing;
}

static enum sprof42_status attempt(enum sprof42_status (*operation)(void), size_t at) {
    heap = (struct heap){0};
    fault_at = at;
    enum sprof42_status status = operation();
    require(heap.bytes == 0, "%s: failing allocation %zu leaks %zu bytes", job.name, at,
            heap.bytes);
    return status;
}

static enum sprof42_status learn(enum sprof42_status (*operation)(void)) {
    options.on_finding = claim_finding;
    free(truth.output.data);
    truth.output = (struct blob){0};
    truth.claim_count = 0;
    truth.recording = true;
    enum sprof42_status status = attempt(operation, 0);
    truth.recording = false;
    require(status != SPROF42_NO_MEMORY && status != SPROF42_MISUSE, "%s: %s", job.name,
            sprof42_status_text(status));
    return status;
}

static void sweep(enum sprof42_status (*operation)(void)) {
    learn(operation);
    for (size_t calls = heap.calls, at = 1; at <= calls; at++) {
        for (int mode = 0; mode < 2; mode++) {
            keep_failing = mode;
            enum sprof42_status status = attempt(operation, at);
            require(heap.failed && status == SPROF42_NO_MEMORY,
                    "%s: failing allocation %zu of %zu gives \"%s\"", job.name, at, calls,
                    sprof42_status_text(status));
            faults_injected++;
            /* If none was tried after it, then failing those too is the same run. */
            if (heap.calls == at)
                break;
        }
    }
    heap = (struct heap){0};
}

static struct sprof42_profile *job_profile(size_t side) {
    return decode(blob_copy(job.inputs[side]));
}

static enum sprof42_status run_check(void) {
    struct sprof42_info info;
    arm();
    enum sprof42_status status =
        sprof42_check(job.inputs[0].data, job.inputs[0].size, &options, &info);
    expect_status(job.name, info.verdict, status);
    return status;
}

static enum sprof42_status run_decode(void) {
    struct sprof42_profile *p;
    arm();
    enum sprof42_status status =
        sprof42_decode(job.inputs[0].data, job.inputs[0].size, &options, NULL, &p);
    require(!p == (status != SPROF42_OK), "%s: the profile and the status disagree", job.name);
    sprof42_profile_free(p);
    return status;
}

static enum sprof42_status run_builder(void) {
    struct sprof42_profile *p;
    arm();
    struct sprof42_builder *builder = sprof42_builder_new(&options);
    model_build(builder, job.recipe, 1, NULL);
    enum sprof42_status status = sprof42_builder_finish(builder, &p);
    require(!p == (status != SPROF42_OK), "%s: the profile and the status disagree", job.name);
    if (!status)
        status = sprof42_profile_add_symbol(p, NAME("symbol"));
    if (!status)
        status = sprof42_normalize(p, &options);
    sprof42_profile_free(p);
    return status;
}

static enum sprof42_status run_normalize(void) {
    struct sprof42_profile *p = job_profile(0);
    arm();
    enum sprof42_status status = sprof42_normalize(p, &options);
    sprof42_profile_free(p);
    return status;
}

static enum sprof42_status run_merge(void) {
    struct sprof42_profile *into = job_profile(0), *from = job_profile(1);
    arm();
    struct sprof42_addend addends[] = {{from, 3, options.context, false},
                                       {from, 1, options.context, false}};
    enum sprof42_status status = sprof42_merge_many(into, addends, COUNT(addends), &options);
    sprof42_profile_free(into);
    sprof42_profile_free(from);
    return status;
}

/* Inputs that are small beside the sum are added to it in place. */
static enum sprof42_status run_small_merges(void) {
    struct sprof42_profile *into = job_profile(0), *from = job_profile(1);
    arm();
    enum sprof42_status status = SPROF42_OK;
    for (int turn = 0; turn < 2 && !status; turn++)
        status = sprof42_merge(into, from, 1, &options);
    sprof42_profile_free(into);
    sprof42_profile_free(from);
    return status;
}

static enum sprof42_status run_inherit(void) {
    struct sprof42_profile *from = job_profile(0), *copy;
    arm();
    struct sprof42_builder *builder = sprof42_builder_new(&options);
    sprof42_builder_inherit(builder, from, 0);
    sprof42_builder_function(builder, NAME("f"), 1, 0);
    sprof42_builder_record(builder, AT(1, 0), 1);
    sprof42_builder_inherited_target(builder, 0, 1);
    enum sprof42_status status = sprof42_builder_finish(builder, &copy);
    sprof42_profile_free(copy);
    sprof42_profile_free(from);
    return status;
}

static enum sprof42_status run_cutoff(void) {
    struct sprof42_profile *p = job_profile(0);
    uint64_t count;
    arm();
    enum sprof42_status status = sprof42_profile_cutoff_count(p, 990000, &count);
    sprof42_profile_free(p);
    return status;
}

static enum sprof42_status run_diff(void) {
    struct sprof42_profile *a = job_profile(0), *b = job_profile(1);
    uint64_t count;
    arm();
    enum sprof42_status status = sprof42_diff(a, b, job.flags, &options, claim_difference, &count);
    sprof42_profile_free(a);
    sprof42_profile_free(b);
    return status;
}

static enum sprof42_status run_encode_to(void) {
    struct sprof42_profile *p = job_profile(0);
    arm();
    enum sprof42_status status =
        sprof42_encode_to(p, job.format, job.flags, &options, write_piece, NULL);
    sprof42_profile_free(p);
    return status;
}

static enum sprof42_status run_encode(void) {
    struct sprof42_profile *p = job_profile(0);
    void *data;
    size_t size;
    arm();
    enum sprof42_status status = sprof42_encode(p, job.format, job.flags, &options, &data, &size);
    require(!data == (status != SPROF42_OK), "%s: the data and the status disagree", job.name);
    options.reallocate(&heap, data, size, 0);
    sprof42_profile_free(p);
    return status;
}

static void sweep_vector(const struct vector *vector) {
    job = (struct job){.name = vector->id, .inputs = {vector->file}};
    sweep(run_check);
    sweep(run_decode);
}

static void reading_survives(void **state) {
    (void)state;
    options.tolerance = SPROF42_LOSSY;
    each_vector(4096, sweep_vector);
}

static void building_survives(void **state) {
    (void)state;
    static const uint32_t kinds[] = {PLAIN, RICH, RICH | SPROF42_CONTEXTS};
    EACH (i, kinds) {
        for (unsigned seed = 0; seed < 8; seed++) {
            job = (struct job){.name = "builder", .recipe = {seed, kinds[i], 1 + 3 * seed}};
            sweep(run_builder);
        }
    }
}

static const char *const files[] = {
    "golden/inputs/classic.prof",
    "golden/llvm-22/classic.md5.ext103",
    "golden/llvm-10/classic.symbols.ext103",
    "golden/inputs/example.prof",
    "golden/inputs/contexts.prof",
    "golden/llvm-13/contexts.ext103",
    "golden/llvm-22/context-probes.md5.ext103",
    "golden/inputs/probes.prof",
    "golden/inputs/vtables.prof",
    "golden/autofdo/example.gcov1",
    "golden/sprof42/example.gcov3",
};

/* After the files, one with every kind of repeat and loss. */
static struct blob sample(size_t index) {
    if (index < COUNT(files))
        return blob_read(files[index]);
    return blob_text("main:" MAX64 ":" MAX64 "\n 2: 1 a:1 b:2 a:3\n 1: 1\n 1: 1\n 3: g:1\n 3: g:1\n"
                     " !CFGChecksum: 1\nmain:1:1\n !CFGChecksum: 2\n" MAIN_DECIMAL ":1:1\n");
}

static void combining_survives(void **state) {
    (void)state;
    options.tolerance = SPROF42_LOSSY;
    options.max_repeats = 1;
    for (size_t a = 0; a <= COUNT(files); a++) {
        job = (struct job){.name = "normalize", .inputs = {sample(a)}};
        sweep(run_normalize);
        for (size_t b = a > 2 ? a - 3 : 0; b <= a + 3 && b <= COUNT(files); b++) {
            job.inputs[1] = sample(b);
            job.name = "merge";
            sweep(run_merge);
            job.name = "diff";
            job.flags = (a + b) % 3 ? 0 : SPROF42_HASHED | SPROF42_CONTEXTS;
            sweep(run_diff);
            free(job.inputs[1].data);
        }
        free(job.inputs[0].data);
    }
}

static void small_merges_and_copies_survive(void **state) {
    (void)state;
    struct sprof42_profile *large = model_profile((struct recipe){1, PLAIN, 60}, 1, NULL);
    job = (struct job){.name = "small merges",
                       .inputs = {encoded(large, SPROF42_TEXT, 0), blob_text(EXAMPLE)}};
    sprof42_profile_free(large);
    sweep(run_small_merges);
    job.name = "inherit";
    sweep(run_inherit);
    job.name = "cutoff";
    sweep(run_cutoff);
    free(job.inputs[0].data);
    free(job.inputs[1].data);
}

/* The arrays are so short that each new element needs memory, and the input is a small part. */
static void adding_in_place_survives(void **state) {
    (void)state;
    job = (struct job){.name = "in place",
                       .inputs = {blob_text("main:1:1\n 1: 1 b:1\nlarge:200:1\n"),
                                  blob_text("main:2:1\n 1: 1 a:1\n 2: g:1\nnew:1:1\n")}};
    for (int line = 1; line <= 200; line++)
        blob_print(&job.inputs[0], " %d: 1\n", line);
    sweep(run_small_merges);
    free(job.inputs[0].data);
    free(job.inputs[1].data);
}

/* So many repeats that the builder adds them up on the way, before the kind of item in `flags`. */
static enum sprof42_status run_repeats(void) {
    struct sprof42_profile *from = parse(EXAMPLE), *p;
    arm();
    struct sprof42_builder *builder = sprof42_builder_new(&options);
    sprof42_builder_inherit(builder, from, 0);
    sprof42_builder_function(builder, NAME("f"), 1 << 20, 0);
    for (uint32_t line = 1; line <= 2; line++) {
        sprof42_builder_enter(builder, AT(line, 0), NAME("g"), 1);
        sprof42_builder_record(builder, AT(1, 0), 1);
        sprof42_builder_leave(builder);
    }
    sprof42_builder_record(builder, AT(3, 0), 1 << 18);
    for (int i = 0; i < 17000; i++) {
        if (job.flags == 0)
            sprof42_builder_record(builder, AT(3, 0), 1);
        else if (job.flags == 1)
            sprof42_builder_target(builder, NAME("g"), 1);
        else
            sprof42_builder_inherited_target(builder, 0, 1);
    }
    enum sprof42_status status = sprof42_builder_finish(builder, &p);
    sprof42_profile_free(p);
    sprof42_profile_free(from);
    return status;
}

static void adding_up_on_the_way_survives(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        job = (struct job){.name = "repeats", .flags = kind};
        sweep(run_repeats);
    }
}

static const struct {
    const char *name, *consumer;
    enum sprof42_format format;
    uint32_t flags;
} outputs[] = {
    {"text", NULL, SPROF42_TEXT, 0},
    {"raw 102", NULL, SPROF42_RAW102, 0},
    {"raw 103", NULL, SPROF42_RAW103, 0},
    {"GCC", NULL, SPROF42_GCOV2, 0},
    {"GCC 3", NULL, SPROF42_GCOV3, 0},
    {"extensible", NULL, SPROF42_EXT103, 0},
    {"preserved", NULL, SPROF42_EXT103, SPROF42_ENCODE_PRESERVE},
    {"split MD5", NULL, SPROF42_EXT103, SPROF42_ENCODE_MD5 | SPROF42_ENCODE_SPLIT},
    {"compressed", NULL, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS},
    {"for a reader", "llvm-22", SPROF42_EXT103, 0},
    {"text for a reader", "llvm-22", SPROF42_TEXT, 0},
    {"for one that needs advice", "llvm-9", SPROF42_RAW102, 0},
};

static void choose_output(size_t i) {
    job.name = outputs[i].name;
    job.format = outputs[i].format;
    job.flags = outputs[i].flags;
    options.tolerance = SPROF42_LOSSY;
    options.consumer = NULL;
    if (outputs[i].consumer)
        expect_status(job.name, sprof42_consumer_find(outputs[i].consumer, &options.consumer),
                      SPROF42_OK);
}

static void encoding_survives(void **state) {
    (void)state;
    for (size_t input = 0; input <= COUNT(files); input++) {
        job.inputs[0] = sample(input);
        EACH (i, outputs) {
            choose_output(i);
            sweep(run_encode_to);
            if (input == i)
                sweep(run_encode);
        }
        free(job.inputs[0].data);
    }
}

/* What we write has sections and orders that no vector has, and is large enough for a thread. */
static void reading_our_output_survives(void **state) {
    (void)state;
    static const uint32_t kinds[] = {RICH, RICH | SPROF42_CONTEXTS};
    options.tolerance = SPROF42_LOSSY;
    EACH (i, kinds) {
        struct sprof42_profile *p = model_profile((struct recipe){3, kinds[i], 12}, 1, NULL);
        job = (struct job){.name = "our output",
                           .inputs = {encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS)},
                           .format = SPROF42_EXT103};
        sprof42_profile_free(p);
        sweep(run_decode);
        sweep(run_normalize);
        job.inputs[0].data[job.inputs[0].size / 2] ^= 1;
        sweep(run_check);
        free(job.inputs[0].data);
    }
}

static void reading_damaged_metadata_survives(void **state) {
    (void)state;
    struct sprof42_profile *p =
        parse("f:2:1\n 1: g:1\n  !CFGChecksum: 2\n 2: h:1\n  !CFGChecksum: 3\n !CFGChecksum: 1\n");
    job = (struct job){.name = "damaged", .inputs = {encoded(p, SPROF42_EXT103, 0)}};
    sprof42_profile_free(p);
    struct blob file = job.inputs[0];
    for (size_t at = file.size - 20; at < file.size; at++) {
        file.data[at] ^= 4;
        sweep(run_check);
        file.data[at] ^= 4;
    }
    free(file.data);
}

/* From 64 KiB on, a section is compressed by another library. */
static void compressing_a_large_section_survives(void **state) {
    (void)state;
    job = (struct job){
        .name = "large section", .format = SPROF42_EXT103, .flags = SPROF42_ENCODE_COMPRESS};
    for (int i = 0; i < 40; i++)
        blob_print(&job.inputs[0], "f%02000d:1:1\n", i);
    sweep(run_encode_to);
    free(job.inputs[0].data);
}

/* Two clones with lowered lines, in files that share a base name. */
static enum sprof42_status build_misread(const char *second_path, struct sprof42_profile **out) {
    struct sprof42_builder *builder = sprof42_builder_new(&options);
    for (int i = 0; i < 2; i++) {
        struct sprof42_name name = NAME(i ? "f.part.0" : "f");
        sprof42_builder_function(builder, name, 23, 1);
        sprof42_builder_file(builder, name, NAME(i ? second_path : "a/f.c"));
        sprof42_builder_timestamp(builder, 5);
        sprof42_builder_record(builder, AT(1, 0), 8);
        sprof42_builder_record(builder, AT(1, 1), 3);
        sprof42_builder_target(builder, NAME("f.part.0"), 3);
        for (uint32_t call = 2; call <= 3; call++) {
            sprof42_builder_enter(builder, AT(call, 0), NAME("g"), 6);
            for (uint32_t line = 1; line <= 2; line++) {
                sprof42_builder_record(builder, AT(line, 0), 2);
                sprof42_builder_record(builder, AT(line, 1), 1);
            }
            sprof42_builder_leave(builder);
        }
    }
    return sprof42_builder_finish(builder, out);
}

static enum sprof42_status run_build_misread(void) {
    struct sprof42_profile *p;
    arm();
    enum sprof42_status status = build_misread("b/f.c", &p);
    sprof42_profile_free(p);
    return status;
}

static void files_and_mending_survive(void **state) {
    (void)state;
    static const char *const releases[] = {"gcc-11", "gcc-16", "llvm-22"};
    job = (struct job){.name = "files"};
    options.tolerance = SPROF42_LOSSY;
    sweep(run_build_misread);
    for (size_t side = 0; side < 2; side++) {
        struct sprof42_profile *p;
        expect_status(job.name, build_misread(side ? "g.c" : "b/f.c", &p), SPROF42_OK);
        job.inputs[side] = encoded(p, SPROF42_GCOV3, 0);
        sprof42_profile_free(p);
    }
    sweep(run_merge);
    sweep(run_diff);
    EACH (i, releases) {
        job.name = releases[i];
        expect_status(job.name, sprof42_consumer_find(job.name, &options.consumer), SPROF42_OK);
        job.format = sprof42_consumer_format(options.consumer);
        sweep(run_check);
        sweep(run_encode_to);
    }
    free(job.inputs[0].data);
    free(job.inputs[1].data);
}

static void a_failed_write_is_the_last(void **state) {
    (void)state;
    struct sprof42_profile *p = model_profile((struct recipe){1, PLAIN, 2500}, 1, NULL);
    job.inputs[0] = encoded(p, SPROF42_EXT103, 0);
    sprof42_profile_free(p);
    EACH (i, outputs) {
        choose_output(i);
        if (learn(run_encode_to) == SPROF42_REFUSED) {
            expect_number(job.name, writes, 0);
            continue;
        }
        size_t pieces = writes;
        require(pieces > 1 || options.consumer, "%s: only one write to fail", job.name);
        for (failing_write = 1; failing_write <= pieces; failing_write++, faults_injected++)
            expect_status(job.name, attempt(run_encode_to, 0), SPROF42_WRITE_FAILED);
        failing_write = 0;
    }
    free(job.inputs[0].data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reading_survives),
        TEST(building_survives),
        TEST(combining_survives),
        TEST(encoding_survives),
        TEST(files_and_mending_survive),
        TEST(a_failed_write_is_the_last),
        TEST(small_merges_and_copies_survive),
        TEST(adding_in_place_survives),
        TEST(adding_up_on_the_way_survives),
        TEST(reading_our_output_survives),
        TEST(reading_damaged_metadata_survives),
        TEST(compressing_a_large_section_survives),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(truth.output.data);
    printf("%zu faults were injected\n", faults_injected);
    return failures;
}
