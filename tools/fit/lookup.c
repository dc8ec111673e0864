#include "fit/lookup.h"

#include "fit/names.h"
#include "support/exit.h"

#include <string.h>

enum {
    NEWEST_PROBE_LAYOUT = 19,
};

static const char *const gcc_clone_suffixes[] = {".isra", ".constprop", ".lto_priv",
                                                 ".part", ".cold",      NULL};

/* Oldest first within a family. A row holds until the next. */
static const struct lookup table[] = {
    {"clang up to 22", SPROF42_LLVM, 0, CODING_LLVM, .skips_total_zero = true},
    {"clang 23", SPROF42_LLVM, 23, CODING_LLVM, .skips_total_zero = true,
     .keeps_outlined_names = true},

    {"GCC 10 and 11", SPROF42_GCC, 0, CODING_NONE, .format = "gcov1", .takes_plain_names = true,
     .cuts_profile_names = true},
    {"GCC 12", SPROF42_GCC, 12, CODING_NONE, .format = "gcov2", .takes_plain_names = true,
     .cuts_profile_names = true, .scales_by_head = true},
    {"GCC 13 to 15", SPROF42_GCC, 13, CODING_PLAIN, .format = "gcov2", .takes_plain_names = true,
     .cuts_profile_names = true},
    {"GCC 16", SPROF42_GCC, 16, CODING_LOW_BYTE, .format = "gcov3", .takes_plain_names = true,
     .dropped_suffixes = gcc_clone_suffixes, .checks_file_names = true,
     .calls_ignore_discriminator = true},
};

const struct lookup *lookup_of(enum sprof42_family family, unsigned major) {
    const struct lookup *found = table;
    for (size_t i = 0; i < ARRAY_SIZE(table); i++)
        if (table[i].family == family && (!major || table[i].since <= major))
            found = &table[i];
    return found;
}

static bool reads(const struct lookup *row, enum sprof42_format format) {
    return row->format && strcmp(row->format, sprof42_format_facts(format)->name) == 0;
}

const struct lookup *lookup_assumed(enum sprof42_format format, struct compiler built_by) {
    const struct lookup *builder = lookup_of(built_by.family, built_by.major);
    if (reads(builder, format))
        return builder;
    for (size_t i = 0; i < ARRAY_SIZE(table); i++)
        if (reads(&table[i], format))
            return &table[i];
    return built_by.family == SPROF42_LLVM ? builder : lookup_of(SPROF42_LLVM, 0);
}

struct sprof42_name lookup_inlinee_name(struct sprof42_name debug_name) {
    static const char *const suffixes[] = {".llvm", ".part", NULL};
    return name_without(debug_name, suffixes);
}

static struct decoded_discriminator with_base(uint32_t base, uint32_t factor) {
    return (struct decoded_discriminator){
        .written = base, .base = base, .factor = factor ? factor : 1};
}

static struct decoded_discriminator decode_llvm(struct compiler compiler, uint32_t number) {
    struct decoded_discriminator decoded;
    struct sprof42_probe probe;
    unsigned release = compiler.major ? compiler.major : NEWEST_PROBE_LAYOUT;
    if (compiler.flow_sensitive) {
        decoded = with_base(number & sprof42_fs_mask(SPROF42_FS_BASE), 1);
        decoded.written = number;
    } else if (sprof42_probe_decode(number, release, &probe)) {
        decoded = with_base(sprof42_probe_base(&probe, release), 1);
        decoded.is_probe = true;
    } else {
        struct sprof42_ordinary fields = sprof42_ordinary_decode(number);
        decoded = with_base(fields.base, fields.duplication);
    }
    return decoded;
}

struct decoded_discriminator lookup_discriminator(struct compiler compiler, uint32_t number) {
    const struct lookup *row = lookup_of(compiler.family, compiler.major);
    if (row->coding == CODING_LLVM)
        return decode_llvm(compiler, number);
    if (row->coding == CODING_NONE)
        return with_base(0, 1);
    struct sprof42_ordinary fields = sprof42_gcc_discriminator_decode(number, row->since);
    return with_base(fields.base, fields.duplication);
}
