#include "formats/detect.h"

#include "formats/foreign.h"
#include "formats/formats.h"
#include "formats/gcc/gcc.h"
#include "formats/shared/magic.h"
#include "formats/text/text.h"

#include <stdio.h>

enum {
    COMPOSITE_VERSION = 105
};

/* "101, 102 or 103" */
static struct shown show_versions(const struct family *family) {
    struct shown shown = {""};
    size_t left = 0;
    for (size_t i = 0; format_at(i); i++)
        left += format_at(i)->family == family;
    for (enum sprof42_format id = 0; left > 0; id++) {
        const struct format *format = format_of(id);
        if (!format || format->family != family)
            continue;
        left--;
        const char *after = left > 1 ? ", " : left == 1 ? " or " : "";
        size_t used = strlen(shown.text), room = sizeof shown.text - used;
        if (format->version_name)
            snprintf(shown.text + used, room, "%s%s", format->version_name, after);
        else
            snprintf(shown.text + used, room, "%" PRIu32 "%s", format->version, after);
    }
    return shown;
}

static void report_version(struct decoder *d, const struct family *family, struct place place) {
    bool composite = family->id == SPROF42_FAMILY_EXT && d->info.version == COMPOSITE_VERSION;
    report(&d->findings, RULE_FILE_VERSION, place,
           "%s version %" PRIu64 " is not supported, expected %s%s", family->title, d->info.version,
           show_versions(family).text,
           composite ? ": 105 is that of composite profiles, which come after LLVM 23" : "");
}

/* Reads the start of a file whose reader will not be run, so that it is judged and traced. */
static void reject_llvm_header(struct decoder *d, uint64_t magic) {
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    const struct family *family = family_with_magic(magic);
    cursor_uleb(&c, "magic");
    if (!family) {
        report(&d->findings, RULE_FILE_VERSION, file_place(0),
               "format byte 0x%02" PRIx64 " is not supported, expected 0xff, 0x02 or 0x04",
               magic & 0xff);
        return;
    }
    struct place place = cursor_place(&c, c.pos);
    d->info.version = cursor_uleb(&c, "version");
    if (cursor_ok(&c))
        report_version(d, family, place);
}

static const struct format *detect_llvm(struct decoder *d, uint64_t magic) {
    struct findings quiet;
    findings_init(&quiet, &(struct sprof42_options){0}, d->memory);
    struct cursor c = cursor_over(&quiet, d->data, d->size);
    bool sound = cursor_uleb(&c, "magic") == magic;
    uint64_t version = cursor_uleb(&c, "version");
    if (cursor_ok(&c) && !sound) {
        report(&d->findings, RULE_FILE_FORMAT, file_place(0),
               "the magic has bit 63 set, expected it clear");
        return NULL;
    }
    d->info.version = version;
    const struct format *format = format_with_version(family_with_magic(magic), version);
    if (!format)
        reject_llvm_header(d, magic);
    return format;
}

/* The file starts with GCC's magic, in either byte order. */
static const struct format *detect_gcc(struct decoder *d) {
    const struct family *family = family_with_magic(GCOV_MAGIC);
    const struct format *format =
        d->size < 8 ? NULL : format_with_version(family, load_u64le(d->data) >> 32);
    if (format)
        return format;
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    bool little_endian = cursor_u32(&c, "magic") == GCOV_MAGIC;
    uint32_t version = cursor_u32(&c, "version");
    if (!cursor_ok(&c))
        return NULL;
    /* A compiler's own data has its release there, such as "B22*". */
    if (little_endian && is_digit((char)(version >> 8)) && is_digit((char)(version >> 16))) {
        report(&d->findings, RULE_FILE_FORMAT, file_place(0),
               "this is GCC coverage or instrumentation data (.gcda), not a sample profile");
    } else if (little_endian) {
        d->info.version = version;
        report_version(d, family, file_place(family->version_offset));
    } else {
        report(&d->findings, RULE_FILE_VERSION, file_place(0),
               "big-endian GCC data is not supported, expected little-endian");
    }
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

const struct format *detect(struct decoder *d) {
    const char *text = (const char *)d->data;
    uint64_t magic = llvm_magic_of(d->data, d->size);
    if (magic)
        return detect_llvm(d, magic);
    if (text_starts_with_header(text, d->size))
        return format_of(SPROF42_TEXT);
    if (has_prefix(text, d->size, "adcg") || has_prefix(text, d->size, "gcda"))
        return detect_gcc(d);
    if (is_cut_magic(d->data, d->size)) {
        reject_llvm_header(d, MAGIC(RAW_BYTE)); /* which finds it truncated */
        return NULL;
    }
    const char *foreign = foreign_kind(d->data, d->size);
    if (foreign)
        report(&d->findings, RULE_FILE_FORMAT, file_place(0), "this is %s", foreign);
    else if (text_is_attempted(text, d->size))
        return format_of(SPROF42_TEXT);
    else
        report(&d->findings, RULE_FILE_FORMAT, file_place(0),
               "the file starts with \"%s\", expected the magic of a sample profile or a "
               "header name:total:head",
               show_bytes(text, d->size < 24 ? d->size : 24).text);
    return NULL;
}
