/* Tells the format from the content, and calls a file that is something else by its name. */
#include "formats/decoder.h"
#include "formats/gcov.h"
#include "formats/text.h"

enum {
    LINES_TO_SNIFF = 20
};

/* The magic's number if the file starts with it, padded or not; otherwise 0. */
static uint64_t sprof42_magic_of(const uint8_t *data, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < 9 && i < size && (i == 0 || data[i - 1] >= 0x80); i++)
        value |= (uint64_t)(data[i] & 0x7f) << 7 * i;
    return value >> 8 == MAGIC(0) >> 8 ? value : 0;
}

bool detect_llvm_binary(const uint8_t *data, size_t size) {
    return sprof42_magic_of(data, size) != 0;
}

/* Reads the start of a file whose reader will not be run, so that it is judged and traced. */
static void reject_version(struct decoder *d, uint64_t format_byte) {
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    const char *family = format_byte == RAW_BYTE       ? "raw binary"
                         : format_byte == COMPACT_BYTE ? "compact binary"
                         : format_byte == EXT_BYTE     ? "extensible binary"
                                                       : NULL;
    cursor_uleb(&c, "magic");
    if (!family) {
        report(&d->findings, RULE_FILE_VERSION, cursor_place(&c, c.base),
               "format byte 0x%02" PRIx64 " is not supported, expected 0xff, 0x02 or 0x04",
               format_byte);
        return;
    }
    struct place place = cursor_place(&c, c.pos);
    d->info.version = cursor_uleb(&c, "version");
    if (cursor_ok(&c))
        report(&d->findings, RULE_FILE_VERSION, place,
               "%s version %" PRIu64 " is not supported, expected %s", family, d->info.version,
               format_byte == RAW_BYTE ? "101, 102 or 103" : "103");
}

static void detect_sprof42(struct decoder *d, uint64_t magic) {
    struct findings quiet;
    findings_init(&quiet, &(struct sprof42_options){0}, d->memory);
    struct cursor c = cursor_over(&quiet, d->data, d->size);
    bool sound = cursor_uleb(&c, "magic") == magic;
    uint64_t version = cursor_uleb(&c, "version");
    if (cursor_ok(&c) && !sound) {
        report(&d->findings, RULE_FILE_FORMAT, (struct place){0, 0},
               "the magic has bit 63 set, expected it clear");
        return;
    }
    d->info.version = version;
    if (magic == MAGIC(RAW_BYTE) && version >= 101 && version <= 103)
        d->info.format = (enum sprof42_format)(SPROF42_RAW101 + (version - 101));
    else if (magic == MAGIC(COMPACT_BYTE) && version == 103)
        d->info.format = SPROF42_COMPACT;
    else if (magic == MAGIC(EXT_BYTE) && version == 103)
        d->info.format = SPROF42_EXT103;
    else
        reject_version(d, magic & 0xff);
}

static void detect_gcov(struct decoder *d) {
    const uint8_t *word = d->data + 4;
    d->info.format = d->size < 8                    ? SPROF42_FORMAT_UNKNOWN
                     : !memcmp(word, "*704", 4)     ? SPROF42_GCOV704
                     : !memcmp(word, "\1\0\0\0", 4) ? SPROF42_GCOV1
                     : !memcmp(word, "\2\0\0\0", 4) ? SPROF42_GCOV2
                                                    : SPROF42_FORMAT_UNKNOWN;
    if (d->info.format != SPROF42_FORMAT_UNKNOWN)
        return;
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    bool little_endian = cursor_u32(&c, "magic") == GCOV_MAGIC;
    uint32_t version = cursor_u32(&c, "version");
    if (!cursor_ok(&c))
        return;
    /* A compiler's own data has its release there, such as "B22*". */
    if (little_endian && is_digit((char)word[1]) && is_digit((char)word[2])) {
        report(&d->findings, RULE_FILE_FORMAT, (struct place){0, 0},
               "this is GCC coverage or instrumentation data (.gcda), not a sample profile");
    } else if (little_endian) {
        d->info.version = version;
        report(&d->findings, RULE_FILE_VERSION, (struct place){4, 0},
               "GCC AutoFDO version %" PRIu32 " is not supported, expected *704, 1 or 2", version);
    } else {
        report(&d->findings, RULE_FILE_VERSION, (struct place){0, 0},
               "big-endian GCC data is not supported, expected little-endian");
    }
}

static const char *foreign_kind(const uint8_t *data, size_t size) {
    static const char instrumentation[] = "an instrumentation profile, not a sample profile";
    static const struct {
        const char *prefix, *kind;
    } kinds[] = {
        {"\x1f\x8b", "gzip data: unpack it first"},
        {"\x28\xb5\x2f\xfd", "zstd data: unpack it first"},
        {"\xfd\x37\x7a\x58\x5a", "xz data: unpack it first"},
        {"BZh", "bzip2 data: unpack it first"},
        {"PK\3\4", "a zip archive: unpack it first"},
        {"\177ELF", "an ELF program or object, not its profile"},
        {"PERFILE2", "a perf.data recording: llvm-profgen or create_llvm_prof converts it"},
        {"\xfflprofi\x81", instrumentation},
        {"\x81rforpl\xff", instrumentation},
        {"\x81Rforpl\xff", instrumentation},
        {":ir\n", instrumentation},
        {":csir\n", instrumentation},
        {"# IR level Instrumentation", instrumentation},
        {"\x81rforpm\xff", "a memory profile, not a sample profile"},
        {"version https://git-lfs", "a Git LFS pointer: fetch the file with `git lfs pull`"},
        {"Function: ", "the output of `show`, not a profile: `convert --to text` writes one"},
        {"<!DOCTYPE", "a web page: download the raw file"},
        {"<html", "a web page: download the raw file"},
        {"[{", "JSON, not a sample profile"},
        {"{", "JSON, not a sample profile"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (has_prefix(data, size, kinds[i].prefix))
            return kinds[i].kind;
    /* A count on a line of its own, and then "1000-1010:7" or another count. */
    size_t at = 0, digits = 0;
    while (digits < size && is_digit((char)data[digits]))
        digits++;
    for (at = digits; at < size && data[at] && strchr("0123456789abcdefx->: \r\n", data[at]);)
        at++;
    if (digits > 0 && digits < size && data[digits] <= '\r' && at == size)
        return "a list of unsymbolised address counts, the input of create_llvm_prof";
    return NULL;
}

/* Whether a short file is the start of a magic. */
static bool is_cut_magic(const uint8_t *data, size_t size) {
    static const char *const magics[] = {"\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8",
                                         "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8",
                                         "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8"};
    for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
        if (size > 0 && size <= strlen(magics[i]) && memcmp(data, magics[i], size) == 0)
            return true;
    return false;
}

void detect(struct decoder *d) {
    const char *text = (const char *)d->data;
    uint64_t magic = sprof42_magic_of(d->data, d->size);
    const char *foreign = NULL;
    if (magic) {
        detect_sprof42(d, magic);
    } else if (text_starts_with_header(text, d->size)) {
        d->info.format = SPROF42_TEXT;
    } else if (has_prefix(text, d->size, "adcg") || has_prefix(text, d->size, "gcda")) {
        detect_gcov(d);
    } else if (is_cut_magic(d->data, d->size)) {
        reject_version(d, RAW_BYTE); /* which finds it truncated */
    } else {
        foreign = foreign_kind(d->data, d->size);
        if (foreign)
            report(&d->findings, RULE_FILE_FORMAT, (struct place){0, 0}, "this is %s", foreign);
        else if (text_is_attempted(text, d->size, LINES_TO_SNIFF))
            d->info.format = SPROF42_TEXT;
        else
            report(&d->findings, RULE_FILE_FORMAT, (struct place){0, 0},
                   "the file starts with \"%s\", expected the magic of a sample profile or a "
                   "header name:total:head",
                   show_bytes(text, d->size < 24 ? d->size : 24).text);
    }
}
