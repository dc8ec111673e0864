#include "formats/foreign.h"

#include "formats/text/text.h"

static bool consists_of(struct sprof42_name line, const char *bytes) {
    for (size_t i = 0; i < line.size; i++)
        if (!line.text[i] || !strchr(bytes, line.text[i]))
            return false;
    return true;
}

/* A count on a line of its own, and then "1000-1010:7" or another count. */
static bool is_address_list(const char *text, size_t size) {
    size_t digits = 0;
    while (digits < size && is_digit(text[digits]))
        digits++;
    return digits > 0 && digits < size && (uint8_t)text[digits] <= '\r' &&
           consists_of((struct sprof42_name){text, size, 0}, "0123456789abcdefx->: \r\n");
}

/* After any lines such as ":fe", a function's name, its hash and the number of its counters. */
static bool is_instrumentation_text(const char *pos, const char *end) {
    struct sprof42_name name, hash, counters;
    do {
        if (!text_next_content_line(&pos, end, &name))
            return false;
    } while (name.text[0] == ':');
    return text_next_content_line(&pos, end, &hash) && is_digit(hash.text[0]) &&
           consists_of(hash, "0123456789abcdefABCDEFx") &&
           text_next_content_line(&pos, end, &counters) && consists_of(counters, "0123456789");
}

/* Its version 1 starts with "v1" and a module or a function. Version 0 has "!function" lines, each
 * followed by clusters of blocks such as "!!0 2 1". */
static bool is_propeller_profile(const char *pos, const char *end) {
    struct sprof42_name line;
    if (!text_next_content_line(&pos, end, &line))
        return false;
    if (line.size == 2 && has_prefix(line.text, line.size, "v1"))
        return text_next_content_line(&pos, end, &line) &&
               (has_prefix(line.text, line.size, "f ") || has_prefix(line.text, line.size, "m "));
    for (size_t seen = 0; seen < LINES_TO_SNIFF && line.text[0] == '!'; seen++) {
        if (line.size > 2 && line.text[1] == '!' && is_digit(line.text[2]))
            return true;
        if (!text_next_content_line(&pos, end, &line))
            break;
    }
    return false;
}

const char *foreign_kind(const uint8_t *data, size_t size) {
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
    const char *text = (const char *)data;
    if (is_address_list(text, size))
        return "a list of unsymbolised address counts, the input of create_llvm_prof";
    if (is_propeller_profile(text, text + size))
        return "a Propeller profile, for -fbasic-block-sections=list=, not a sample profile";
    return is_instrumentation_text(text, text + size) ? instrumentation : NULL;
}
