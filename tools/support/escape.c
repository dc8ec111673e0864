#include "support/escape.h"

#include <ctype.h>
#include <sprof42.h>
#include <string.h>

/* Whether the style has its own spelling for the byte. */
static bool is_special(enum escape_style style, uint8_t byte) {
    switch (style) {
    case ESCAPE_JSON:
        return byte == '"' || byte == '\\' || byte < ' ' || byte == 0x7f;
    case ESCAPE_XML:
        return byte && strchr("&<>\"'\t\n\r", byte);
    case ESCAPE_GITHUB:
        return byte && strchr("%\r\n", byte);
    case ESCAPE_GITHUB_PROPERTY:
        return byte && strchr("%\r\n:,", byte);
    default:
        return false;
    }
}

static void put_special(FILE *stream, enum escape_style style, uint8_t byte) {
    if (style == ESCAPE_JSON && (byte == '"' || byte == '\\'))
        fprintf(stream, "\\%c", byte);
    else if (style == ESCAPE_JSON)
        fprintf(stream, "\\u%04x", byte);
    else if (style == ESCAPE_XML)
        fprintf(stream, "&#%d;", byte);
    else if (style == ESCAPE_GITHUB || style == ESCAPE_GITHUB_PROPERTY)
        fprintf(stream, "%%%02X", byte);
    else
        fprintf(stream, "\\x%02x", byte);
}

/* CI services obey "##[error]", "##vso[...]" and the like anywhere in a line. */
static bool starts_marker(const char *at, const char *end) {
    if (end - at < 2 || at[0] != '#' || at[1] != '#')
        return false;
    for (at += 2; at < end && isalpha((uint8_t)*at);)
        at++;
    return at < end && *at == '[';
}

void escape_bytes(FILE *stream, enum escape_style style, const char *bytes, size_t size) {
    const char *end = bytes + size, *unwritten = bytes, *printable_end = bytes;
    /* GitHub obeys a line that starts with "::" after any white space. The text may start a line,
     * and a colon may follow it, so its first visible character is never a colon. */
    bool may_start_line = style == ESCAPE_TERMINAL || style == ESCAPE_LINES;
    for (const char *at = bytes; at < end; at++) {
        uint8_t byte = (uint8_t)*at;
        if (at >= printable_end)
            printable_end = at + sprof42_printable_prefix(at, (size_t)(end - at));
        bool new_line = byte == '\n' && style == ESCAPE_LINES;
        bool special =
            is_special(style, byte) || (may_start_line && byte == ':') || starts_marker(at, end);
        may_start_line = new_line || (may_start_line && (byte == ' ' || byte >= 0x80));
        if (new_line || (!special && at < printable_end))
            continue;
        fwrite(unwritten, 1, (size_t)(at - unwritten), stream);
        unwritten = at + 1;
        if (special)
            put_special(stream, style, byte);
        else
            fprintf(stream, "%sx%02x", style == ESCAPE_JSON ? "\\\\" : "\\", byte);
    }
    fwrite(unwritten, 1, (size_t)(end - unwritten), stream);
}

void escape_string(FILE *stream, enum escape_style style, const char *string) {
    escape_bytes(stream, style, string, strlen(string));
}
