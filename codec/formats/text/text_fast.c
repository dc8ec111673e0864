/* Each take_ function gives the position after what it took. It gives NULL if that is not there,
 * is not in its plainest form or is too near the end of the file, and then so do all that follow.
 * They look at eight bytes at a time, and a position that they give is before the end. */
#include "formats/text/text_fast.h"

enum {
    WORD_BYTES = 8,
    BYTES_AHEAD = 2048,  /* the processor does not itself fetch past the end of a page */
    MAX_SAFE_DIGITS = 19 /* so many cannot overflow */
};

HOT bool has_word(const char *pos, const char *end) {
    return pos && end - pos > WORD_BYTES;
}

/* How many bytes of a word come before the first that has any bit set. */
HOT unsigned bytes_before(uint64_t marks) {
    return marks ? (unsigned)__builtin_ctzll(marks) / 8 : WORD_BYTES;
}

HOT const char *take_byte(const char *pos, const char *end, char byte) {
    return pos && *pos == byte && end - pos > 1 ? pos + 1 : NULL;
}

HOT const char *take_indent(const char *pos, const char *end) {
    for (unsigned spaces = WORD_BYTES; spaces == WORD_BYTES; pos += spaces) {
        if (!has_word(pos, end))
            return NULL;
        spaces = bytes_before(load_u64le(pos) ^ EACH_BYTE(' '));
    }
    return pos;
}

/* How many digits start a word whose bytes have each had '0' taken off by an exclusive or. */
HOT unsigned digit_count(uint64_t digits) {
    return bytes_before((digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0));
}

/* The value of the first 1 to 8 of them. It joins neighbouring digits, then pairs, then fours. */
HOT uint64_t digits_value(uint64_t digits, unsigned count) {
    uint64_t value = digits << 8 * (WORD_BYTES - count);
    value = (value * 10 + (value >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    value = (value * 100 + (value >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (value * 10000 + (value >> 32)) & UINT32_MAX;
}

HOT const char *take_number(const char *start, const char *end, uint64_t *value) {
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    if (!has_word(start, end))
        return NULL;
    uint64_t digits = load_u64le(start) ^ EACH_BYTE('0');
    unsigned count = digit_count(digits);
    if (count == 0 || (*start == '0' && count > 1))
        return NULL;
    *value = digits_value(digits, count);
    const char *pos = start + count;
    for (; count == WORD_BYTES; pos += count) {
        if (!has_word(pos, end))
            return NULL;
        digits = load_u64le(pos) ^ EACH_BYTE('0');
        count = digit_count(digits);
        if (pos + count - start > MAX_SAFE_DIGITS)
            return NULL;
        if (count > 0)
            *value = *value * powers[count] + digits_value(digits, count);
    }
    return pos;
}

HOT const char *take_location(const char *pos, const char *end, struct sprof42_location *location) {
    uint64_t line = 0, discriminator = 0;
    pos = take_number(pos, end, &line);
    if (pos && *pos == '.') {
        pos = take_number(pos + 1, end, &discriminator);
        if (discriminator == 0 || discriminator > UINT32_MAX)
            return NULL;
    }
    *location = (struct sprof42_location){(uint32_t)line, (uint32_t)discriminator};
    return line <= MAX_LINE ? pos : NULL;
}

/* Takes the bytes before the first colon, space or control, of which there must be some. */
HOT const char *take_name(const char *start, const char *end, struct sprof42_name *name) {
    const char *pos = start;
    for (unsigned plain = WORD_BYTES; plain == WORD_BYTES; pos += plain) {
        if (!has_word(pos, end))
            return NULL;
        /* A subtraction sets the top bit of the first byte that is below what it subtracts. */
        uint64_t word = load_u64le(pos);
        uint64_t blanks = word - EACH_BYTE(' ' + 1),
                 colons = (word ^ EACH_BYTE(':')) - EACH_BYTE(1);
        plain = bytes_before((blanks | colons) & ~word & EACH_BYTE(0x80));
    }
    *name = (struct sprof42_name){start, (size_t)(pos - start), 0};
    return pos > start ? pos : NULL;
}

/* name:count */
HOT const char *take_item(struct line_batch *batch, const char *pos, const char *end) {
    if (batch->item_count == BATCH_NAMES)
        return NULL;
    struct line_item *item = &batch->items[batch->item_count];
    pos = take_number(take_byte(take_name(pos, end, &item->name), end, ':'), end, &item->count);
    batch->item_count += pos != NULL;
    return pos;
}

HOT const char *take_checksum(const char *pos, const char *end, struct line *line) {
    static const char label[] = "!CFGChecksum: ";
    if (end - pos < (ptrdiff_t)sizeof label || memcmp(pos, label, sizeof label - 1) != 0)
        return NULL;
    line->kind = LINE_CHECKSUM;
    return take_number(pos + sizeof label - 1, end, &line->number);
}

/* Takes an indented line up to where its LF should be. */
HOT const char *take_body_line(struct line_batch *batch, const char *start, const char *end,
                               struct line *line) {
    const char *pos = take_indent(start, end);
    if (!pos)
        return NULL;
    line->depth = (size_t)(pos - start);
    if (*pos == '!')
        return take_checksum(pos, end, line);
    pos = take_byte(take_byte(take_location(pos, end, &line->location), end, ':'), end, ' ');
    if (!pos || *pos == '-' || *pos == '+')
        return NULL;
    size_t first = batch->item_count;
    if (is_digit(*pos)) {
        line->kind = LINE_RECORD;
        pos = take_number(pos, end, &line->number);
        while (pos && *pos == ' ')
            pos = take_item(batch, pos + 1, end);
    } else {
        line->kind = LINE_INLINEE;
        pos = take_item(batch, pos, end);
    }
    line->items = batch->items + first;
    line->item_count = batch->item_count - first;
    return pos;
}

/* The grammar reads a header, but its names can be fetched meanwhile. A wrong guess is harmless. */
static void guess_header_names(struct line_batch *batch, const char *pos, const char *feed,
                               const char *end) {
    pos += *pos == '[';
    while (pos < feed && batch->item_count < BATCH_NAMES) {
        struct sprof42_name name;
        pos = take_name(pos, end, &name);
        if (!pos)
            return;
        name.size -= pos[-1] == ']';
        batch->items[batch->item_count++].name = name;
        pos = memchr(pos, '@', (size_t)(feed - pos));
        if (!pos || feed - pos < 2)
            return;
        pos += 2;
    }
}

void batch_find_names(struct line_batch *batch, const struct table *names) {
    const uint32_t *hashes = batch->hashes;
    size_t count = batch->item_count;
    for (size_t i = 0; i < count; i++)
        table_expect(names, hashes[i], WAIT_FOR_SLOT);
    for (size_t i = 0; i < count; i++)
        table_expect(names, hashes[i], WAIT_FOR_ENTRY);
    for (size_t i = 0; i < count; i++)
        table_expect(names, hashes[i], WAIT_FOR_TEXT);
    for (size_t i = 0; i < count; i++)
        batch->items[i].id = table_peek(names, batch->items[i].name, hashes[i]);
}

const char *batch_cut(struct line_batch *batch, uint64_t seed, const char *pos, const char *end) {
    batch->item_count = 0;
    size_t count = 0;
    /* Half the names are spare, so that the last line is not likely to want for room. */
    while (pos < end && count < BATCH_LINES && batch->item_count < BATCH_NAMES / 2) {
        struct batch_line *cut = &batch->lines[count++];
        if (end - pos > BYTES_AHEAD)
            __builtin_prefetch(pos + BYTES_AHEAD);
        const char *feed = *pos == ' ' ? take_body_line(batch, pos, end, &cut->line) : NULL;
        cut->parsed = feed && *feed == '\n';
        if (!cut->parsed) {
            feed = find_byte(pos, end, '\n');
            guess_header_names(batch, pos, feed, end);
        }
        cut->start = pos;
        cut->feed = feed;
        pos = feed + (feed < end);
    }
    batch->line_count = count;
    for (size_t i = 0; i < batch->item_count; i++)
        batch->hashes[i] = table_hash(seed, batch->items[i].name);
    return pos;
}
