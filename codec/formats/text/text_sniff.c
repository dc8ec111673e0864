/* Whether a file without a magic is meant as a text profile. */
#include "formats/text/text.h"

bool text_next_content_line(const char **pos, const char *end, struct sprof42_name *line) {
    while (*pos < end) {
        const char *first = *pos, *last = memchr(first, '\n', (size_t)(end - first));
        *pos = last ? last + 1 : end;
        last = last ? last : end;
        first += has_prefix(first, (size_t)(last - first), BYTE_ORDER_MARK) ? 3 : 0;
        while (first < last && *first == ' ')
            first++;
        while (first < last && (last[-1] == ' ' || last[-1] == '\t' || last[-1] == '\r'))
            last--;
        *line = (struct sprof42_name){first, (size_t)(last - first), 0};
        if (first < last && *first != '#')
            return true;
    }
    return false;
}

/* Removes digits from the end of the line, then any spaces if allowed, and then a colon. */
static bool strip_count(struct sprof42_name *line, bool spaces) {
    size_t size = line->size;
    while (line->size > 0 && is_digit(line->text[line->size - 1]))
        line->size--;
    bool has_digits = line->size < size;
    while (spaces && line->size > 0 && line->text[line->size - 1] == ' ')
        line->size--;
    return has_digits && line->size > 0 && line->text[--line->size] == ':';
}

bool text_starts_with_header(const char *text, size_t size) {
    struct sprof42_name line;
    const char *pos = text;
    if (!text_next_content_line(&pos, text + size, &line) || memchr(text, 0, (size_t)(pos - text)))
        return false;
    bool has_head = strip_count(&line, false);
    return has_head && strip_count(&line, false);
}

/* Whether the text starts with two ASCII characters of `width` bytes each, in either byte order. */
static bool starts_with_wide_ascii(const char *text, size_t size, size_t width) {
    size_t low = text[0] ? 0 : width - 1;
    for (size_t i = 0; i < 2 * width; i++)
        if (i >= size || (i % width == low ? !sprof42_printable_prefix(text + i, 1) : text[i] != 0))
            return false;
    return true;
}

const char *text_wide_encoding(const char *text, size_t size) {
    if (size < 4 || !memchr(text, 0, 4))
        return NULL;
    if (!memcmp(text, "\xff\xfe\0\0", 4) || !memcmp(text, "\0\0\xfe\xff", 4) ||
        starts_with_wide_ascii(text, size, 4))
        return "UTF-32";
    bool marked = has_prefix(text, size, "\xff\xfe") || has_prefix(text, size, "\xfe\xff");
    return marked || starts_with_wide_ascii(text, size, 2) ? "UTF-16" : NULL;
}

bool text_is_attempted(const char *text, size_t size) {
    struct sprof42_name line;
    const char *pos = text;
    size_t seen = 0;
    for (; seen < LINES_TO_SNIFF && text_next_content_line(&pos, text + size, &line); seen++) {
        /* A colon and a digit, in text that is free of NULs up to there. */
        const char *nul = memchr(line.text, 0, line.size);
        for (size_t i = 2; i <= (nul ? (size_t)(nul - line.text) : line.size); i++) {
            struct sprof42_name start = {line.text, i, 0};
            if (is_digit(line.text[i - 1]) && !is_digit(line.text[i - 2]) &&
                strip_count(&start, true))
                return true;
        }
        if (nul)
            return text_wide_encoding(text, size);
    }
    return seen == 0;
}
