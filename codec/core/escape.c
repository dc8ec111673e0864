#include "core/escape.h"

#include <stdio.h>

/* Controls, spaces and marks that hide or reorder text, surrogates, and what XML cannot hold. */
static bool is_invisible(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0x80, 0xa0},     {0xad, 0xad},       {0x61c, 0x61c},       {0x2000, 0x200f},
        {0x2028, 0x202f}, {0x205f, 0x206f},   {0xd800, 0xdfff},     {0xfeff, 0xfeff},
        {0xfffe, 0xffff}, {0xe0000, 0xe007f}, {0x110000, 0x1fffff},
    };
    for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

/* The length of the printable character at the start, or 0. The C library's decoder depends on
 * the locale, which a pure library cannot set. */
static size_t printable_length(const uint8_t *bytes, size_t size) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0] >= 0x20 && bytes[0] < 0x7f;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (i >= size || (bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    return code < smallest[length] || is_invisible(code) ? 0 : length;
}

size_t sprof42_printable_prefix(const char *bytes, size_t size) {
    size_t at = 0;
    /* Eight bytes at a time while all are from 0x20 to 0x7e; the last eight overlap. */
    for (size_t next; size >= 8 && at < size; at = next + 8) {
        next = at < size - 8 ? at : size - 8;
        uint64_t word = load_u64le(bytes + next);
        if ((word | (word - EACH_BYTE(0x20)) | (word + EACH_BYTE(1))) & EACH_BYTE(0x80))
            break;
    }
    for (size_t length; at < size; at += length) {
        length = printable_length((const uint8_t *)bytes + at, size - at);
        if (!length)
            break;
    }
    return at;
}

char *sprof42_escape(const char *bytes, size_t size, char *out, size_t capacity) {
    size_t used = 0, cut = 0;
    /* Most names are plain ASCII, which is copied in one piece. */
    size_t room = capacity - sizeof "...", most = size < room ? size : room;
    while (used < most && bytes[used] >= ' ' && bytes[used] < 0x7f && bytes[used] != '\\')
        used++;
    if (used > 0)
        memcpy(out, bytes, cut = used);
    for (size_t at = used; at < size;) {
        char piece[5] = "\\\\";
        size_t length = printable_length((const uint8_t *)bytes + at, size - at), width = 2;
        if (!length)
            width = (size_t)snprintf(piece, sizeof piece, "\\x%02x", (uint8_t)bytes[at]);
        else if (bytes[at] != '\\')
            memcpy(piece, bytes + at, width = length);
        if (used + width >= capacity) {
            memcpy(out + cut, "...", sizeof "...");
            return out;
        }
        memcpy(out + used, piece, width);
        used += width;
        if (used + sizeof "..." <= capacity)
            cut = used;
        at += length ? length : 1;
    }
    out[used] = '\0';
    return out;
}

struct shown show_bytes(const void *bytes, size_t size) {
    struct shown shown;
    sprof42_escape(bytes, size, shown.text, sizeof shown.text);
    return shown;
}
