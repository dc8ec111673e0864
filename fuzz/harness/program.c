/* `check --binary` and `--symbols`. The input is an ELF file or a symbol list, then
 * SPROF42_PAIR_SEPARATOR, then a profile that is matched against it. */
#include "check/match.h"
#include "mutator/mutator.h"
#include "oracle/oracle.h"
#include "support/lists.h"

#include <libelf.h>
#include <stdlib.h>
#include <string.h>

static bool read_program(struct program *program, const uint8_t *data, size_t size) {
    if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0) {
        struct parse_error error;
        bool parsed =
            symbol_list_parse((const char *)data, size, program_add_listed, program, &error);
        program_sort(program);
        return parsed;
    }
    char *image = malloc(size); /* of its exact size, and libelf may write to it */
    REQUIRE(image);
    memcpy(image, data, size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(image, size);
    const char *fault = program_elf_parse(program, elf);
    REQUIRE(!fault || (*fault && oracle_printable(fault)));
    elf_end(elf);
    free(image);
    return !fault;
}

static void require_all_findable(const struct program *program) {
    for (size_t i = 0; i < program->count; i++) {
        const struct program_entry *entry = &program->entries[i];
        REQUIRE(program_find(program, entry->key, entry->md5));
        REQUIRE(entry->key != KEY_DESCRIPTOR ||
                program_has_checksum(program, entry->md5, entry->checksum));
    }
}

struct told {
    uint64_t shares, missing, stale;
};

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct told *told = context;
    REQUIRE(finding->rule && finding->count > 0);
    REQUIRE(oracle_printable(finding->message) && oracle_printable(finding->function));
    told->shares += strcmp(finding->rule->id, "MATCH-SHARE") == 0;
    told->missing += strcmp(finding->rule->id, "MATCH-MISSING") == 0 ? finding->count : 0;
    told->stale += strcmp(finding->rule->id, "MATCH-STALE") == 0 ? finding->count : 0;
}

/* The findings, folded or not, add up to the result. */
static struct match matched(const struct program *program, const struct sprof42_profile *profile,
                            enum sprof42_format format, const struct sprof42_consumer *consumer) {
    struct told told = {0};
    struct sprof42_options options = {.struct_size = sizeof options,
                                      .context = &told,
                                      .on_finding = on_finding,
                                      .consumer = consumer,
                                      .max_repeats = 2};
    struct match match = match_profile(program, profile, format, &options);
    REQUIRE(told.shares == 1 && told.missing == match.missing_functions &&
            told.stale == match.stale_functions);
    REQUIRE(match.missing_functions <= match.functions && match.missing + match.stale <= match.all);
    REQUIRE(!match.missing_functions || match_percent(&match) < 100);
    REQUIRE(match_percent(&match) >= 0 && match_percent(&match) <= 100);
    REQUIRE(match.missing_functions || match.stale_functions || !match.functions ||
            match_percent(&match) == 100);
    return match;
}

/* Names lie among others, where ASan cannot see a step past the end of one. So the name, and
 * each of its beginnings, is put at the end of a block of its own. */
static void try_name(struct sprof42_name name) {
    char *copy = malloc(name.size);
    REQUIRE(copy);
    const char *end = copy + name.size;
    for (size_t size = 1; size <= name.size; size++) {
        struct sprof42_name cut = {.text = memcpy(copy + name.size - size, name.text, size),
                                   .size = size};
        const struct sprof42_name parts[] = {name_stem(cut), name_identifier(cut)};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            REQUIRE(!parts[i].size ||
                    (parts[i].text >= cut.text && parts[i].text + parts[i].size <= end));
    }
    name.text = copy;
    struct program alone = {0};
    program_add_listed(&alone, name);
    REQUIRE(alone.count > 0);
    program_free(&alone);
    free(copy);
}

/* Adds the profile's functions to the program. False if one has no name to add. */
static bool add_functions(struct program *program, const struct sprof42_profile *profile) {
    struct sprof42_view view = sprof42_profile_view(profile);
    bool all = true;
    for (size_t i = 0; i < view.function_count; i++) {
        struct sprof42_name name =
            sprof42_profile_name(profile, view.instances[view.functions[i].instance].name);
        if (!name.text || !name.size) {
            all = false;
            continue;
        }
        try_name(name);
        program_add_function(program, name);
    }
    program_sort(program);
    return all;
}

static void try_match(struct program *program, const uint8_t *data, size_t size) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    watch_start(&watch, SPROF42_LOSSY);
    if (sprof42_decode(data, size, &watch.options, &info, &profile) != SPROF42_OK)
        return;
    oracle_step("match");
    matched(program, profile, info.format, oracle_consumer(oracle_hash(0, data, size) >> 32));
    struct match before = matched(program, profile, info.format, NULL);
    bool complete = add_functions(program, profile);
    struct match after = matched(program, profile, info.format, NULL);
    REQUIRE(after.functions == before.functions &&
            after.missing_functions <= before.missing_functions);
    REQUIRE(!complete || after.missing_functions == 0);
    sprof42_profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t first = sprof42_pair_first(data, size);
    size_t second = first < size ? first + sizeof SPROF42_PAIR_SEPARATOR - 1 : size;
    struct program program = {0};
    oracle_step("program");
    if (read_program(&program, data, first)) {
        require_all_findable(&program);
        try_match(&program, data + second, size - second);
    }
    program_free(&program);
    return 0;
}
