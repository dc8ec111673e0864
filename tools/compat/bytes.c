#include "compat/bytes.h"

#include "support/listing/listing.h"
#include "support/options.h"

#include <inttypes.h>
#include <string.h>

enum {
    HEADER_SIZE = 32, /* the magic and the version of every format lie within this */
    LARGEST_LISTED = 1 << 20,
    COLUMN = 46,
    FIELD_NAME_SIZE = 32,
};

struct version_field {
    size_t offset, size; /* `size` is 0 if the file has none */
};

static void note_version(void *context, const struct sprof42_field *field) {
    struct version_field *found = context;
    if (!found->size && !strcmp(field->name, "version"))
        *found = (struct version_field){field->offset, field->size};
}

static struct version_field find_version(struct input file) {
    struct version_field found = {0};
    struct sprof42_options options = options_default();
    options.context = &found;
    options.on_field = note_version;
    enum sprof42_status unused =
        sprof42_check(file.data, file.size < HEADER_SIZE ? file.size : HEADER_SIZE, &options, NULL);
    (void)unused;
    return found;
}

void bytes_relabel(const struct compat_reading *old, const struct compat_reading *new,
                   struct compat_reading *copy) {
    *copy = (struct compat_reading){0};
    if (!is_understood(old) || new->meaning.info.verdict != SPROF42_UNSUPPORTED ||
        new->meaning.info.version == old->meaning.info.version)
        return;
    struct input head = old->attempt.output, tail = new->attempt.output;
    struct version_field before = find_version(head), after = find_version(tail);
    if (!before.size || !after.size || before.offset != after.offset ||
        memcmp(head.data, tail.data, before.offset) != 0)
        return;
    size_t kept = before.offset + before.size, skipped = after.offset + after.size;
    size_t size = kept + tail.size - skipped;
    char *data = pool_allocate(scope, size, 1);
    memcpy(data, head.data, kept);
    memcpy(data + kept, tail.data + skipped, tail.size - skipped);
    *copy = reading_of((struct input){.data = data, .size = size});
}

/* ---- The listings side by side ---- */

/* A listing gives sizes and offsets as formulas. So two listings first differ at the field that
 * was changed, where the bytes first differ at some size that merely follows from it. */
struct column {
    char *listing; /* NULL for a text file, which is shown as it is */
    struct span rest, before, line;
};

static size_t size_of(struct span span) {
    return (size_t)(span.end - span.at);
}

static struct column column_open(const struct compat_reading *file, bool as_text) {
    struct input bytes = file->attempt.output;
    if (as_text)
        return (struct column){.rest = {bytes.data, bytes.data + bytes.size}};
    struct text_buffer buffer;
    if (!listing_write(text_open(&buffer), bytes.data, bytes.size, NULL))
        must_have(NULL);
    char *listing = scoped_text(&buffer);
    const char *after_title = strchrnul(listing, '\n');
    return (struct column){.listing = listing, .rest = {after_title, listing + buffer.size}};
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

/* At the end of the column `line.at` is NULL. */
static void column_advance(struct column *column) {
    column->before = column->line;
    do {
        struct span *rest = &column->rest;
        if (rest->at == rest->end) {
            column->line = (struct span){0};
            return;
        }
        const char *feed = memchr(rest->at, '\n', size_of(*rest));
        column->line = (struct span){rest->at, feed ? feed : rest->end};
        rest->at = feed ? feed + 1 : rest->end;
        if (column->listing)
            column->line = without_comment(column->line);
    } while (column->listing && !size_of(column->line));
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
static void write_table(struct column *old, struct column *new, bool goes_on,
                        char table[LISTINGS_SIZE]) {
    size_t column = mismatch(old->line, new->line);
    append(table, LISTINGS_SIZE, "  %-*s | new\n", COLUMN, "old");
    add_row(table, ' ', old->before, new->before, 0);
    add_row(table, '>', old->line, new->line, column < COLUMN - 10 ? 0 : column - COLUMN / 2);
    if (!goes_on)
        return;
    column_advance(old);
    column_advance(new);
    add_row(table, ' ', old->line, new->line, 0);
}

/* Writes the first lines that differ, with their neighbours, and the name of the old output's field
 * there. Text has no fields, and large files get neither. */
static void listings_compare(const struct compat_reading *old, const struct compat_reading *new,
                             char table[LISTINGS_SIZE], char field[FIELD_NAME_SIZE]) {
    *table = *field = '\0';
    if (old->attempt.output.size > LARGEST_LISTED || new->attempt.output.size > LARGEST_LISTED)
        return;
    bool as_text =
        old->meaning.info.format == SPROF42_TEXT && new->meaning.info.format == SPROF42_TEXT;
    struct column left = column_open(old, as_text), right = column_open(new, as_text);
    do {
        column_advance(&left);
        column_advance(&right);
    } while (left.line.at && mismatch(left.line, right.line) == SIZE_MAX);
    if (left.line.at && !as_text)
        snprintf(field, FIELD_NAME_SIZE, "%.*s",
                 (int)strspn(left.line.at, "abcdefghijklmnopqrstuvwxyz_"), left.line.at);
    if (left.line.at || right.line.at)
        write_table(&left, &right, is_understood(old) && is_understood(new), table);
}

/* ---- The cause ---- */

/* Lists the rules that one side's output breaks and the other's does not. An input may break any
 * mix of them, so the cause names only the first of the rule table. */
static void add_rules(struct fault *found, const struct file_meaning *one,
                      const struct file_meaning *other, const char *side) {
    bool is_first = true;
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        if (!meaning_breaks(one, rule) || meaning_breaks(other, rule))
            continue;
        if (!*found->cause)
            append(found->cause, CAUSE_SIZE, "only the %s output breaks %s", side, rule->id);
        append(found->detail, DETAIL_SIZE, is_first ? ", only the %s output breaks" : ",", side);
        append(found->detail, DETAIL_SIZE, " %s", rule->id);
        is_first = false;
    }
}

/* False if both have one format and version. */
static bool add_formats(char cause[CAUSE_SIZE], const struct sprof42_info *old,
                        const struct sprof42_info *new) {
    bool both_known = old->format && new->format;
    if (!both_known && old->version && new->version && old->version != new->version)
        append(cause, CAUSE_SIZE, "version %" PRIu64 " became %" PRIu64, old->version,
               new->version);
    else if (old->format != new->format)
        append(cause, CAUSE_SIZE, "%s became %s", sprof42_format_facts(old->format)->name,
               sprof42_format_facts(new->format)->name);
    return *cause;
}

/* Says how two files of one format differ. A rule says more than a field's name. */
static void add_content(struct fault *found, const struct compat_reading *old,
                        const struct compat_reading *new, const char *field) {
    bool understood = is_understood(old) && is_understood(new);
    if (understood) {
        add_rules(found, &new->meaning, &old->meaning, "new");
        add_rules(found, &old->meaning, &new->meaning, "old");
    }
    if (*found->cause)
        return;
    if (understood && *field)
        append(found->cause, CAUSE_SIZE, "the field %s differs", field);
    else
        append(found->cause, CAUSE_SIZE, "the bytes differ");
}

void bytes_explain(const struct compat_reading *old, const struct compat_reading *new,
                   const struct compat_reading *relabelled, struct compat_verdict *verdict) {
    /* After a change of meaning or a broken rule, the different bytes need no cause of their own.
     */
    bool follows = verdict->broken & (1U << ASPECT_MEANING | 1U << ASPECT_CONFORMANCE);
    char format[CAUSE_SIZE] = "", field[FIELD_NAME_SIZE];
    bool other_format = add_formats(format, &old->meaning.info, &new->meaning.info);
    bool other_content =
        is_written(relabelled) ? !readings_identical(old, relabelled) : !other_format;
    const struct compat_reading *shown =
        other_content && is_understood(relabelled) ? relabelled : new;
    listings_compare(old, shown, verdict->listings, field);

    struct fault content = {0};
    if (other_content && !follows)
        add_content(&content, old, shown, field);
    else if (!other_format)
        append(content.cause, CAUSE_SIZE, "the bytes differ");
    char detail[DETAIL_SIZE] = "";
    append(detail, DETAIL_SIZE, "the outputs differ from offset 0x%zx%s",
           first_difference(old->attempt.output, new->attempt.output), content.detail);
    verdict_break(verdict, ASPECT_BYTES, detail, "%s%s%s", format,
                  *format && *content.cause ? ", and " : "", content.cause);
    verdict_pin(verdict, digest_of(old->attempt.output));
    verdict_pin(verdict, digest_of(new->attempt.output));
}
