#include "support/escape.h"

#include <sprof42.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK = 512,
    LONGEST_CHARACTER = 4,
};

/* Writes an ASCII character if the style has its own spelling for it. */
static bool put_special(FILE *stream, enum escape_style style, int c) {
    switch (style) {
    case ESCAPE_LINES:
        return c == '\n' && fputc(c, stream);
    case ESCAPE_JSON:
        if (c == '"' || c == '\\')
            return fprintf(stream, "\\%c", c);
        return (c < ' ' || c == 0x7f) && fprintf(stream, "\\u%04x", (unsigned)c);
    case ESCAPE_XML:
        return c && strchr("&<>\"'\t\n\r", c) && fprintf(stream, "&#%d;", c);
    case ESCAPE_GITHUB:
        return c && strchr("%\r\n", c) && fprintf(stream, "%%%02X", (unsigned)c);
    case ESCAPE_GITHUB_PROPERTY:
        return c && strchr("%\r\n:,", c) && fprintf(stream, "%%%02X", (unsigned)c);
    default:
        return false;
    }
}

/* The library decides what is printable. Its backslashes are undone here, so that escaping its
 * messages, which are printable already, changes nothing. */
static void put_printable(FILE *stream, enum escape_style style, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "\\\"&<>'%:,");
        fwrite(text, 1, plain, stream);
        text += plain;
        if (text[0] == '\\' && text[1] == 'x') {
            char digits[] = {text[2], text[3], '\0'};
            int byte = (int)strtol(digits, NULL, 16);
            if (byte >= 0x80 || !put_special(stream, style, byte))
                fprintf(stream, "%sx%s", style == ESCAPE_JSON ? "\\\\" : "\\", digits);
            text += 4;
        } else if (*text) {
            if (!put_special(stream, style, *text))
                fputc(*text, stream);
            text += *text == '\\' ? 2 : 1;
        }
    }
}

void escape_bytes(FILE *stream, enum escape_style style, const char *bytes, size_t size) {
    char printable[4 * CHUNK + 8];
    while (size) {
        size_t take = size < CHUNK ? size : CHUNK;
        /* Do not cut a character in two. */
        for (int i = 1; i < LONGEST_CHARACTER && take < size && (bytes[take] & 0xc0) == 0x80; i++)
            take--;
        put_printable(stream, style, sprof42_escape(bytes, take, printable, sizeof printable));
        bytes += take;
        size -= take;
    }
}

void escape_string(FILE *stream, enum escape_style style, const char *string) {
    escape_bytes(stream, style, string, strlen(string));
}

void json_string(FILE *stream, const char *before, const char *string) {
    fputs(before, stream);
    fputc('"', stream);
    escape_string(stream, ESCAPE_JSON, string);
    fputc('"', stream);
}
