/* `check --binary`, `--symbols` and `locate`. The input is a program, then SPROF42_PAIR_SEPARATOR,
 * then a profile that is judged against it. A program is an ELF or COFF file, or a symbol list; the
 * bytes of a list also go to the readers of the two probe sections. */
#include "mutator/mutator.h"
#include "oracle/oracle.h"
#include "program/read/names.h"
#include "program/read/reading.h"
#include "support/growable.h"
#include "support/lists.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- The program ---- */

static bool explained(const char *fault) {
    REQUIRE(!fault || (*fault && oracle_printable(fault)));
    return !fault;
}

typedef LIST(struct sprof42_name) name_list;

static void add_name(void *names, struct sprof42_name name) {
    LIST_ADD(*(name_list *)names, name);
}

static struct program *program_of_names(name_list names) {
    struct program *program;
    struct program_error error;
    struct program_inputs inputs = {.names = names.items, .name_count = names.count};
    REQUIRE(program_open(&inputs, &program, &error) == SPROF42_OK);
    free(names.items);
    return program;
}

/* NULL if it is refused. */
static struct program *read_program(const uint8_t *data, size_t size, bool with_addresses) {
    if (size < SELFMAG || (memcmp(data, ELFMAG, SELFMAG) != 0 && memcmp(data, "MZ", 2) != 0)) {
        struct parse_error error;
        name_list names = {0};
        if (symbol_list_parse((const char *)data, size, add_name, &names, &error))
            return program_of_names(names);
        free(names.items);
        return NULL;
    }
    int fd = memfd_create("program", MFD_CLOEXEC);
    REQUIRE(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    struct program *program;
    struct program_error error;
    struct program_inputs inputs = {
        .binaries = &(const char *){path}, .binary_count = 1, .with_addresses = with_addresses};
    if (program_open(&inputs, &program, &error))
        explained(error.message);
    close(fd);
    return program;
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
    struct program program = {.pool = must_pool(), .keeps_addresses = true};
    struct binary binary = {.program = &program, .pool = &program.pool, .address_size = 8};
    explained(descriptors_read(&binary, bytes_of(copy, size, size % 2)));
    if (explained(probes_read(&binary, bytes_of(copy, size, size % 2)))) {
        program_finish(&program);
        require_consistent(&program);
    }
    pool_empty(&program.pool);
    free(copy);
}

/* ---- The judgement ---- */

static bool has_misses(struct fit_share share) {
    REQUIRE(share.hits <= share.all && share.unknown <= share.all - share.hits);
    return share.hits + share.unknown < share.all;
}

/* The causes account for exactly the misses, and a function has a cause exactly if it has misses.
 * Only the numbers of the result remain valid. */
static struct fit judged(struct fit_request request, const struct sprof42_consumer *consumer) {
    struct fit fit;
    request.consumer = consumer;
    request.by_function = true;
    REQUIRE(fit_judge(&request, &fit) == SPROF42_OK);
    REQUIRE(fit.match.missing_functions <= fit.match.functions);
    REQUIRE(has_misses(fit.match.share) || !fit.match.missing_functions);
    REQUIRE(!fit.usable.unknown || oracle_printable(fit.unknowable));
    fit_sum lost = 0;
    for (size_t i = 0; i < fit.cause_count; i++) {
        REQUIRE(sprof42_rule_find(fit.causes[i].wording.rule));
        lost += fit.causes[i].lost;
    }
    REQUIRE(lost == fit.usable.all - fit.usable.hits - fit.usable.unknown);
    for (size_t i = 0; i < fit.function_count; i++)
        REQUIRE(has_misses(fit.functions[i].usable) == (fit.functions[i].cause != NULL));
    struct fit numbers = fit;
    fit_release(&fit);
    return numbers;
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
        const struct sprof42_name parts[] = {name_stem(cut),
                                             name_identifier(cut),
                                             name_through_uniq(cut),
                                             name_unqualified(cut),
                                             sprof42_lookup_inlinee(cut, true),
                                             path_base(cut)};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            REQUIRE(!parts[i].size ||
                    (parts[i].text >= cut.text && parts[i].text + parts[i].size <= end));
    }
    free(copy);
}

/* A program that lists the profile's own functions lacks none of them. */
static void try_own_names(struct fit_request request) {
    name_list names = {0};
    struct sprof42_view view = sprof42_profile_view(request.profile);
    bool complete = sprof42_format_family_of(request.format) != SPROF42_FAMILY_GCC;
    for (size_t i = 0; i < view.function_count; i++) {
        struct sprof42_name name =
            sprof42_profile_name(request.profile, view.instances[view.functions[i].instance].name);
        complete &= name.text && name.size;
        if (name.text && name.size) {
            try_name(name);
            LIST_ADD(names, name);
        }
    }
    struct program *program = program_of_names(names);
    request.program = program;
    struct fit fit = judged(request, NULL);
    REQUIRE(!complete || fit.match.missing_functions == 0);
    REQUIRE(fit.usable.unknown == fit.usable.all);
    program_close(program);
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
    REQUIRE(strict.usable.hits == relaxed.usable.hits &&
            strict.match.share.hits == relaxed.match.share.hits);
    judged(request, oracle_consumer(oracle_hash(0, data, size) >> 32));
    try_own_names(request);
    sprof42_profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t first = sprof42_pair_first(data, size);
    size_t second = first < size ? first + sizeof SPROF42_PAIR_SEPARATOR - 1 : size;
    oracle_step("program");
    if (first)
        try_as_probe_sections(data, first);
    struct program *program = read_program(data, first, size % 2);
    if (program) {
        require_consistent(program);
        try_profile(program, data + second, size - second);
    }
    program_close(program);
    return 0;
}
