/* A listing gives sizes and offsets as formulas. So two listings first differ at the field that
 * was changed, where the bytes first differ at some size that merely follows from it. */
#include "runner/compat/listings.h"

#include "listing/listing.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_LISTED = 1 << 20,
    COLUMN = 46,
};

struct page {
    char *listing; /* NULL for a text file, which is shown as it is */
    struct span rest, before, line;
};

static size_t size_of(struct span span) {
    return (size_t)(span.end - span.at);
}

static struct page page_open(const struct reading *file, bool as_text) {
    struct input bytes = file->attempt.output;
    if (as_text)
        return (struct page){.rest = {bytes.data, bytes.data + bytes.size}};
    struct text_buffer buffer;
    if (!listing_write(text_open(&buffer), bytes.data, bytes.size, NULL))
        must_have(NULL);
    char *listing = text_close(&buffer);
    const char *after_title = strchrnul(listing, '\n');
    return (struct page){.listing = listing, .rest = {after_title, listing + buffer.size}};
}

/* Comments hold offsets, which differ from the first longer field on. */
static struct span without_comment(struct span line) {
    while (line.at < line.end && *line.at == ' ')
        line.at++;
    const char *end = line.at;
    for (bool quoted = false; end < line.end && (quoted || *end != '#'); end++) {
        if (*end == '"')
            quoted = !quoted;
        else if (*end == '\\' && end + 1 < line.end)
            end++;
    }
    while (end > line.at && end[-1] == ' ')
        end--;
    return (struct span){line.at, end};
}

/* At the end of the page `line.at` is NULL. */
static void page_advance(struct page *page) {
    page->before = page->line;
    do {
        struct span *rest = &page->rest;
        if (rest->at == rest->end) {
            page->line = (struct span){0};
            return;
        }
        const char *feed = memchr(rest->at, '\n', size_of(*rest));
        page->line = (struct span){rest->at, feed ? feed : rest->end};
        rest->at = feed ? feed + 1 : rest->end;
        if (page->listing)
            page->line = without_comment(page->line);
    } while (page->listing && !size_of(page->line));
}

static size_t mismatch(struct span a, struct span b) {
    if (!a.at != !b.at)
        return 0;
    return first_difference((struct input){.data = a.at, .size = size_of(a)},
                            (struct input){.data = b.at, .size = size_of(b)});
}

/* Leaves out the first `skip` bytes of both lines. */
static void add_row(char table[LISTINGS_SIZE], char mark, struct span old, struct span new,
                    size_t skip) {
    if (!old.at && !new.at)
        return;
    const struct span lines[] = {old, new};
    char cells[2][COLUMN + 1] = {"(the end)", "(the end)"};
    for (size_t i = 0; i < 2; i++) {
        size_t cut = skip ? 3 : 0;
        if (!lines[i].at)
            continue;
        memcpy(cells[i], "...", cut);
        sprof42_escape(lines[i].at + skip, size_of(lines[i]) - skip, cells[i] + cut,
                       sizeof cells[i] - cut);
    }
    append(table, LISTINGS_SIZE, "%c %-*s | %s\n", mark, COLUMN, cells[0], cells[1]);
}

/* What follows the difference is only worth showing if both files can be read. */
static void write_table(struct page *old, struct page *new, bool goes_on,
                        char table[LISTINGS_SIZE]) {
    size_t column = mismatch(old->line, new->line);
    append(table, LISTINGS_SIZE, "  %-*s | new\n", COLUMN, "old");
    add_row(table, ' ', old->before, new->before, 0);
    add_row(table, '>', old->line, new->line, column < COLUMN - 10 ? 0 : column - COLUMN / 2);
    if (!goes_on)
        return;
    page_advance(old);
    page_advance(new);
    add_row(table, ' ', old->line, new->line, 0);
}

void listings_compare(const struct reading *old, const struct reading *new,
                      char table[LISTINGS_SIZE], char field[FIELD_NAME_SIZE]) {
    *table = *field = '\0';
    if (old->attempt.output.size > LARGEST_LISTED || new->attempt.output.size > LARGEST_LISTED)
        return;
    bool as_text =
        old->meaning.info.format == SPROF42_TEXT && new->meaning.info.format == SPROF42_TEXT;
    struct page left = page_open(old, as_text), right = page_open(new, as_text);
    do {
        page_advance(&left);
        page_advance(&right);
    } while (left.line.at && mismatch(left.line, right.line) == SIZE_MAX);
    if (left.line.at && !as_text)
        snprintf(field, FIELD_NAME_SIZE, "%.*s",
                 (int)strspn(left.line.at, "abcdefghijklmnopqrstuvwxyz_"), left.line.at);
    if (left.line.at || right.line.at)
        write_table(&left, &right, is_understood(old) && is_understood(new), table);
    free(left.listing);
    free(right.listing);
}
