/* The dump covers each byte once: its statements, read in order, spell out the file. A size or
 * offset that is given as a formula is only checked for its width. */
#include "parts.h"
#include "support/listing/listing.h"

#include <stdlib.h>
#include <string.h>

struct file {
    const uint8_t *data;
    size_t size, at;
};

static void expect(struct file *file, uint64_t byte) {
    REQUIRE(file->at < file->size && file->data[file->at++] == (uint8_t)byte);
}

static bool take(const char **text, const char *word) {
    *text += strspn(*text, " ");
    size_t length = strlen(word);
    bool found = strncmp(*text, word, length) == 0;
    *text += found ? length : 0;
    return found;
}

static bool take_hex(const char **text, uint64_t *byte) {
    *text += strspn(*text, " ");
    if (strspn(*text, "0123456789abcdef") < 2)
        return false;
    *byte = strtoul((char[]){(*text)[0], (*text)[1], 0}, NULL, 16);
    *text += 2;
    return true;
}

static void expect_bytes(struct file *file, const char *text) {
    uint64_t byte;
    if (!take(&text, "\"")) {
        while (take_hex(&text, &byte))
            expect(file, byte);
        return;
    }
    while (*text != '"') {
        REQUIRE(*text);
        byte = (uint8_t)*text++;
        if (byte == '\\') {
            char escaped = *text++;
            byte = escaped == 'n' ? '\n' : (uint8_t)escaped;
            REQUIRE(escaped != 'x' || take_hex(&text, &byte));
        }
        expect(file, byte);
    }
}

/* `width` is 0 for a ULEB128. */
static void expect_number(struct file *file, const char *text, size_t width) {
    char *end;
    uint64_t value = strtoull(text, &end, 0);
    const char *rest = end;
    bool padded = take(&rest, "width"), literal = end != text && (padded || *rest == '#');
    size_t stop = file->at + width;
    if (width == 0)
        do
            REQUIRE(stop < file->size);
        while (file->data[stop++] & 0x80);
    REQUIRE(stop <= file->size);
    if (literal && width == 0 && stop - file->at > 1)
        REQUIRE(padded ? strtoull(rest, NULL, 10) == stop - file->at : file->data[stop - 1] != 0);
    for (; literal && file->at < stop; value >>= width ? 8 : 7)
        expect(file, width ? value : (value & 0x7f) | (file->at + 1 < stop ? 0x80 : 0));
    REQUIRE(!literal || value == 0);
    file->at = stop;
}

/* `text` is what follows the statement's name. */
static void expect_statement(struct file *file, const char *text) {
    if (take(&text, "uleb ")) {
        expect_number(file, text, 0);
    } else if (take(&text, "u32 ")) {
        expect_number(file, text, 4);
    } else if (take(&text, "u64 ")) {
        expect_number(file, text, 8);
    } else if (take(&text, "string ")) {
        expect_bytes(file, text);
        expect(file, 0);
    } else if (take(&text, "bytes ") || take(&text, "stored ")) {
        expect_bytes(file, text);
    } else if (take(&text, "align 4")) {
        while (file->at % 4)
            expect(file, 0);
    }
}

void fuzz_dump(const uint8_t *data, size_t size) {
    oracle_step("dump");
    struct watch watch;
    struct text_buffer listing;
    watch_start(&watch, SPROF42_EXACT);
    REQUIRE(listing_write(text_open(&listing), data, size, &watch.options));
    text_close(&listing);

    struct file file = {data, size, 0};
    bool inflated = false;
    for (char *line = listing.text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = 0;
        REQUIRE(oracle_printable(line));
        line += strspn(line, " ");
        const char *text = line + strcspn(line, " "), *probe = text;
        if (*line == '#')
            continue;
        if (take(&probe, "zlib {"))
            inflated = true;
        else if (take(&probe, "stored "))
            inflated = false;
        if (!inflated)
            expect_statement(&file, text);
    }
    free(listing.text);
    REQUIRE(file.at == size);
}
