#include "formats/shared/magic.h"
#include "formats/text/scanner.h"

static inline size_t scanner_left(const struct scanner *s) {
    return (size_t)(s->end - s->pos);
}

static inline bool scanner_at(const struct scanner *s, char byte) {
    return s->pos < s->end && *s->pos == byte;
}

static inline bool scanner_digit_at(const struct scanner *s, const char *at) {
    return at < s->end && is_digit(*at);
}

static void scanner_stop(struct scanner *s) {
    s->failed = true;
    s->pos = s->end;
}

void scanner_expected(struct scanner *s, const char *at, const char *expected) {
    struct findings *f = &s->decoder->findings;
    size_t left = (size_t)(s->end - at);
    if (!s->failed && left == 0)
        report(f, s->syntax, scanner_place(s, at), "found nothing more, expected %s", expected);
    else if (!s->failed)
        report(f, s->syntax, scanner_place(s, at), "found \"%s\", expected %s%s",
               show_bytes(at, left < 40 ? left : 40).text, expected,
               *at == '#' ? " (a comment needs a line of its own)" : "");
    scanner_stop(s);
}

static void scanner_spelling(struct scanner *s, const char *at, const char *found) {
    if (!s->failed && s->decoder->findings.in_text)
        report(&s->decoder->findings, RULE_TEXT_SPELLING, scanner_place(s, at), "%s", found);
}

static inline void scan_byte(struct scanner *s, char byte, const char *expected) {
    if (scanner_at(s, byte))
        s->pos++;
    else
        scanner_expected(s, s->pos, expected);
}

static bool is_letter(char byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static uint64_t scan_number(struct scanner *s, const char *what, uint64_t limit) {
    struct findings *f = &s->decoder->findings;
    const char *start = s->pos, *pos = start;
    uint64_t value = 0;
    bool overflow = false;
    for (; scanner_digit_at(s, pos); pos++) {
        overflow |= __builtin_mul_overflow(value, 10, &value);
        overflow |= __builtin_add_overflow(value, (uint64_t)(*pos - '0'), &value);
    }
    size_t size = (size_t)(pos - start);
    s->pos = pos;
    if (size == 0 || (pos < s->end && is_letter(*pos))) {
        scanner_expected(s, start, what);
        return 0;
    }
    if (overflow)
        report(f, RULE_NUM_OVERFLOW, scanner_place(s, start),
               "%s does not fit 64 bits, expected %s", show_bytes(start, size).text, what);
    else if (value > limit)
        report(f, limit == MAX_LINE ? RULE_LINE_RANGE : RULE_NUM_RANGE, scanner_place(s, start),
               "%" PRIu64 " is above the limit of %" PRIu64 " for %s", value, limit, what);
    if (overflow || value > limit) {
        scanner_stop(s);
        return 0;
    }
    if (*start == '0' && size > 1)
        scanner_spelling(s, start, "a number has leading zeros, expected none");
    return value;
}

static void reject_negative_line(struct scanner *s) {
    const char *start = s->pos++;
    uint64_t value = scan_number(s, "a decimal line offset", UINT64_MAX);
    if (!s->failed)
        report(&s->decoder->findings, RULE_LINE_RANGE, scanner_place(s, start),
               "line offset -%" PRIu64 " is negative: offsets are stored modulo 65536, so write "
               "%" PRIu64,
               value, (0 - value) & MAX_LINE);
    scanner_stop(s);
}

struct sprof42_location scan_location(struct scanner *s) {
    struct sprof42_location location = {0, 0};
    if (scanner_at(s, '-') && scanner_digit_at(s, s->pos + 1))
        reject_negative_line(s);
    location.line = (uint32_t)scan_number(s, "a decimal line offset", MAX_LINE);
    if (!scanner_at(s, '.'))
        return location;
    const char *dot = s->pos++;
    location.discriminator = (uint32_t)scan_number(s, "a decimal discriminator", UINT32_MAX);
    if (location.discriminator == 0)
        scanner_spelling(s, dot, "a discriminator of 0 is written, expected it left out");
    return location;
}

uint32_t scanner_intern(struct scanner *s, struct sprof42_name name) {
    struct decoder *d = s->decoder;
    struct place place = scanner_place(s, name.text);
    size_t known = d->profile->names.entries.count;
    uint32_t id = NONE;
    if (builder_name_fits(&d->builder, name.size, place))
        id = table_intern(d->memory, &d->profile->names, name);
    if (id == NONE)
        scanner_stop(s);
    else if (id == known)
        validate_name(&d->validator, id, place);
    return id;
}

static const char *last_colon(const char *start, const char *end) {
    while (end > start)
        if (*--end == ':')
            return end;
    return NULL;
}

static inline void scan_end(struct scanner *s) {
    if (s->pos < s->end)
        scanner_expected(s, s->pos, "the end of the line");
}

struct header scan_header(struct scanner *s) {
    const char *start = s->pos, *second = last_colon(start, s->end);
    const char *first = second ? last_colon(start, second) : NULL;
    const char *colon = memchr(start, ':', scanner_left(s));
    struct header header = {{start, 0, 0}, 0, 0};
    if (first && (first[1] == ':' || first[1] == ' ' || is_letter(first[1]) || first[1] == '_'))
        first = NULL; /* that colon is part of the name */
    if (llvm_magic_of(start, scanner_left(s))) {
        scanner_expected(s, start, "a function's name, not the magic of a binary profile");
    } else if (!first && is_digit(*start) && colon && colon + 1 < s->end && colon[1] == ' ') {
        scanner_expected(s, start, "a header name:total:head, or a body line indented by a space");
    } else if (!first) {
        scanner_expected(s, start,
                         second && scanner_digit_at(s, second + 1)
                             ? "name:total:head: the header lacks its head count"
                             : "a header name:total:head, or # before a title or comment");
    } else {
        header.name.size = (size_t)(first - start);
        s->pos = first + 1;
        header.total = scan_number(s, "a decimal total", UINT64_MAX);
        scan_byte(s, ':', "a colon and the head count");
        header.head = scan_number(s, "a decimal head count", UINT64_MAX);
        scan_end(s);
    }
    return header;
}

/* The colon that ends a call target's name: the first before digits that end a word. *has_count is
 * set if an earlier one seems to be followed by a mistyped count, as in "f:1,000 g:2". */
static const char *target_name_end(struct scanner *s, bool *has_count) {
    for (const char *at = s->pos; (at = memchr(at, ':', (size_t)(s->end - at)));) {
        const char *colon = at++;
        while (scanner_digit_at(s, at))
            at++;
        if (at > colon + 1 && (at == s->end || *at == ' '))
            return colon;
        decoder_note(s->decoder, TRAIT_TEXT_ODD_TARGET, true);
        const char *digit = colon + 1;
        while (digit < s->end && (*digit == ' ' || *digit == '-' || *digit == '+'))
            digit++;
        *has_count |= scanner_digit_at(s, digit) && *at != ':';
    }
    return NULL;
}

static void scan_items(struct scanner *s, enum line_kind kind, item_list *items) {
    bool vtables = kind == LINE_VTABLES;
    while (s->pos < s->end) {
        scan_byte(s, ' ', "a space or the end of the line");
        if (scanner_at(s, ' '))
            scanner_spelling(s, s->pos, "several spaces separate two items, expected one");
        while (scanner_at(s, ' '))
            s->pos++;
        const char *start = s->pos;
        bool has_count = false;
        const char *colon =
            vtables ? memchr(start, ':', scanner_left(s)) : target_name_end(s, &has_count);
        if (!colon || *start == ':' || (!vtables && has_prefix(start, scanner_left(s), "# "))) {
            scanner_expected(s, start, vtables ? "vtable:count" : "a call target, name:count");
            return;
        }
        struct line_item item = {{start, (size_t)(colon - start), 0}, 0, NONE};
        decoder_note(s->decoder, TRAIT_TEXT_ODD_TARGET, memchr(start, ' ', item.name.size));
        if (has_count)
            report(&s->decoder->findings, RULE_NAME_ODD, scanner_place(s, start),
                   "\"%s\" is read as one name, but seems to hold a mistyped count: expected "
                   "name:digits and then a space",
                   show_bytes(start, item.name.size).text);
        s->pos = colon + 1;
        item.count = scan_number(s, "a decimal count", UINT64_MAX);
        (void)PUSH(s->decoder->memory, *items, item);
    }
}

static void scan_inlinee(struct scanner *s, item_list *items) {
    const char *start = s->pos, *colon = last_colon(start, s->end), *first = start;
    while (first < s->end && *first == ' ')
        first++;
    first += first < s->end && (*first == '-' || *first == '+');
    /* LLVM takes "-3 f:4", or a count after two spaces, for the name of an inlinee. */
    if (!colon || scanner_digit_at(s, first)) {
        scanner_expected(s, start, "a decimal count after one space, or an inlinee, name:total");
        return;
    }
    struct line_item inlinee = {{start, (size_t)(colon - start), 0}, 0, NONE};
    s->pos = colon + 1;
    inlinee.count = scan_number(s, "a decimal total", UINT64_MAX);
    scan_end(s);
    s->failed |= !PUSH(s->decoder->memory, *items, inlinee);
}

static bool scan_word(struct scanner *s, const char *word) {
    bool found = has_prefix(s->pos, scanner_left(s), word);
    s->pos += found ? strlen(word) : 0;
    return found;
}

static void scan_metadata(struct scanner *s, struct line *line) {
    const char *start = s->pos;
    if (line->depth == 1 && scan_word(s, "!Flat")) {
        line->kind = LINE_FLAT;
        scan_end(s);
        return;
    }
    bool checksum = scan_word(s, "!CFGChecksum:");
    if (!checksum && !scan_word(s, "!Attributes:"))
        scanner_expected(s, start, "!CFGChecksum:, !Attributes: or, at depth 1, !Flat");
    const char *blanks = s->pos;
    while (scanner_at(s, ' ') || scanner_at(s, '\t'))
        s->pos++;
    bool one_space = s->pos == blanks + 1 && *blanks == ' ';
    line->kind = checksum ? LINE_CHECKSUM : LINE_ATTRIBUTES;
    line->number = checksum ? scan_number(s, "a decimal checksum", UINT64_MAX)
                            : scan_number(s, "decimal attributes", UINT32_MAX);
    scan_end(s);
    if (!one_space)
        scanner_spelling(s, blanks, "the value is not set off by exactly one space");
    if (!checksum && line->number == 0)
        scanner_spelling(s, start, "attributes of 0 are written, expected them left out");
}

struct line scan_body_line(struct scanner *s, size_t depth, bool space_follows, item_list *items) {
    struct line line = {.depth = depth};
    if (*s->pos == '!') {
        scan_metadata(s, &line);
        return line;
    }
    items->count = 0;
    line.location = scan_location(s);
    scan_byte(s, ':', "a colon after the location");
    scan_byte(s, ' ', "a space after the colon");
    if (scanner_digit_at(s, s->pos)) {
        line.kind = LINE_RECORD;
        line.number = scan_number(s, "a decimal count", UINT64_MAX);
        scan_items(s, line.kind, items);
    } else if (has_prefix(s->pos, scanner_left(s) + space_follows, VTABLES_WORD)) {
        line.kind = LINE_VTABLES;
        s->pos += strlen(VTABLES_WORD) - 1; /* the space belongs to the first item */
        scan_items(s, line.kind, items);
    } else {
        line.kind = LINE_INLINEE;
        scan_inlinee(s, items);
    }
    line.items = items->at;
    line.item_count = items->count;
    return line;
}
