/* `check --binary`, `--symbols` and `locate`. The input is a program, then SPROF42_PAIR_SEPARATOR,
 * then a profile that is judged against it. A program is an ELF file, or a symbol list; the bytes
 * of a list also go to the readers of the two probe sections. */
#include "fit/fit.h"
#include "fit/names.h"
#include "fit/program/reading.h"
#include "mutator/mutator.h"
#include "oracle/oracle.h"
#include "support/lists.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- The program ---- */

static bool explained(const char *fault) {
    REQUIRE(!fault || (*fault && oracle_printable(fault)));
    return !fault;
}

static bool read_program(struct program *program, const uint8_t *data, size_t size) {
    bool read;
    if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0) {
        struct parse_error error;
        read = symbol_list_parse((const char *)data, size, program_add_listed, program, &error);
        program_lacks(program, false, "it is a list");
    } else {
        int fd = memfd_create("program", MFD_CLOEXEC);
        REQUIRE(fd >= 0 && write(fd, data, size) == (ssize_t)size);
        read = explained(binary_read(program, "program", fd, NULL));
    }
    program_finish(program);
    return read;
}

static void require_sites_findable(const struct program *program, const site_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        const struct site *site = &set->items[i];
        struct site_range found =
            sites_at(set, (struct sprof42_location){site->line, site->discriminator});
        REQUIRE(found.first <= site && site < found.end);
        REQUIRE(site->callee == SPROF42_NONE || site->callee < program->functions.count);
    }
}

/* `locate` follows each span's copy to its callers, which must come to an end. */
static void require_spans_whole(const struct program *program, const span_list *spans) {
    for (size_t i = 0; i < spans->count; i++) {
        const struct code_span *span = &spans->items[i];
        REQUIRE((!i || span[-1].low <= span->low) && span->copy < program->copies.count);
        REQUIRE(span->location.line <= LINE_MASK && span->factor > 0);
    }
}

static void require_consistent(const struct program *program) {
    REQUIRE(oracle_printable(program->incomplete));
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct function *function = &program->functions.items[i];
        REQUIRE(program_find(program, function->md5) == function);
        require_sites_findable(program, &function->lines);
        require_sites_findable(program, &function->probes);
    }
    for (size_t i = 0; i < program->copies.count; i++) {
        const struct copy *copy = &program->copies.items[i];
        REQUIRE(copy->function < program->functions.count);
        REQUIRE(copy->caller == SPROF42_NONE || copy->caller < i);
    }
    require_spans_whole(program, &program->line_spans);
    require_spans_whole(program, &program->probe_spans);
}

/* In an ELF file a section lies among others, where ASan cannot see a step past its end. */
static void try_as_probe_sections(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size);
    REQUIRE(copy);
    memcpy(copy, data, size);
    struct program program = {.keeps_addresses = true};
    struct binary binary = {.program = &program, .path = "program", .big_endian = size % 2};
    explained(descriptors_read(&binary, copy, size));
    if (explained(probes_read(&binary, copy, size))) {
        program_finish(&program);
        require_consistent(&program);
    }
    program_free(&program);
    free(copy);
}

/* ---- The judgement ---- */

struct told {
    uint64_t shares, missing, stale, causes;
};

static bool may_be_about_unknown(const char *id) {
    return strcmp(id, "FIT-BUILD") == 0 || strcmp(id, "FIT-HEAD-ZERO") == 0 ||
           strcmp(id, "FIT-PROBE-KIND") == 0;
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct told *told = context;
    REQUIRE(finding->rule && finding->count > 0);
    REQUIRE(oracle_printable(finding->message) && oracle_printable(finding->function));
    const char *id = finding->rule->id;
    told->shares += strcmp(id, "MATCH-SHARE") == 0 || strcmp(id, "MATCH-USABLE") == 0;
    told->missing += strcmp(id, "MATCH-MISSING") == 0 ? finding->count : 0;
    told->stale += strcmp(id, "MATCH-STALE") == 0 ? finding->count : 0;
    told->causes += strncmp(id, "FIT-", 4) == 0 && !may_be_about_unknown(id);
}

static bool has_misses(struct share share) {
    REQUIRE(share.hits <= share.all && share.unknown <= share.all - share.hits);
    REQUIRE(share_percent(share) >= 0 && share_percent(share) <= 100);
    return share.hits + share.unknown < share.all;
}

/* The findings, folded or not, add up to the result, and none blames a profile that has no miss. */
static struct fit judged(struct fit_request request, const struct sprof42_consumer *consumer) {
    struct told told = {0};
    struct sprof42_options options = {.struct_size = sizeof options,
                                      .context = &told,
                                      .on_finding = on_finding,
                                      .consumer = consumer,
                                      .max_repeats = 2};
    request.options = &options;
    struct fit fit = fit_judge(&request);
    REQUIRE(told.shares == 2 && told.missing == fit.missing_functions &&
            told.stale == fit.stale_functions);
    REQUIRE(fit.missing_functions <= fit.functions);
    REQUIRE(has_misses(fit.match) || !fit.missing_functions);
    REQUIRE(has_misses(fit.usable) || !told.causes);
    REQUIRE(!fit.usable.unknown || oracle_printable(fit.unknowable));
    return fit;
}

/* Names lie among others too. So each beginning of a name is put at the end of a block. */
static void try_name(struct sprof42_name name) {
    enum {
        LONGEST_TRIED = 300
    };
    name.size = name.size < LONGEST_TRIED ? name.size : LONGEST_TRIED;
    char *copy = malloc(name.size);
    REQUIRE(copy);
    const char *end = copy + name.size;
    for (size_t size = 1; size <= name.size; size++) {
        struct sprof42_name cut = {.text = memcpy(copy + name.size - size, name.text, size),
                                   .size = size};
        const struct sprof42_name parts[] = {name_stem(cut),           name_identifier(cut),
                                             name_through_uniq(cut),   name_unqualified(cut),
                                             lookup_inlinee_name(cut), path_base(cut)};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            REQUIRE(!parts[i].size ||
                    (parts[i].text >= cut.text && parts[i].text + parts[i].size <= end));
    }
    free(copy);
}

/* A program that lists the profile's own functions lacks none of them. */
static void try_own_names(struct fit_request request) {
    struct program program = {0};
    struct sprof42_view view = sprof42_profile_view(request.profile);
    bool complete = sprof42_format_family_of(request.format) != SPROF42_FAMILY_GCC;
    for (size_t i = 0; i < view.function_count; i++) {
        struct sprof42_name name =
            sprof42_profile_name(request.profile, view.instances[view.functions[i].instance].name);
        complete &= name.text && name.size;
        if (name.text && name.size) {
            try_name(name);
            program_add_listed(&program, name);
        }
    }
    program_lacks(&program, false, "it is a list");
    program_finish(&program);
    request.program = &program;
    struct fit fit = judged(request, NULL);
    REQUIRE(!complete || fit.missing_functions == 0);
    REQUIRE(fit.usable.unknown == fit.usable.all);
    program_free(&program);
}

static void try_profile(const struct program *program, const uint8_t *data, size_t size) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    watch_start(&watch, SPROF42_LOSSY);
    if (sprof42_decode(data, size, &watch.options, &info, &profile) != SPROF42_OK)
        return;
    oracle_step("fit");
    struct fit_request request = {.program = program, .profile = profile, .format = info.format};
    struct fit relaxed = judged(request, NULL);
    /* A demand changes what is explained, and never a share. */
    request.min_usable = 100;
    struct fit strict = judged(request, NULL);
    REQUIRE(strict.usable.hits == relaxed.usable.hits && strict.match.hits == relaxed.match.hits);
    judged(request, oracle_consumer(oracle_hash(0, data, size) >> 32));
    try_own_names(request);
    sprof42_profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t first = sprof42_pair_first(data, size);
    size_t second = first < size ? first + sizeof SPROF42_PAIR_SEPARATOR - 1 : size;
    struct program program = {.keeps_addresses = size % 2};
    oracle_step("program");
    if (first)
        try_as_probe_sections(data, first);
    if (read_program(&program, data, first)) {
        require_consistent(&program);
        try_profile(&program, data + second, size - second);
    }
    program_free(&program);
    return 0;
}
