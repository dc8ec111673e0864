#include "runner/report/html.h"

#include "page_css.h"
#include "runner/stored/ids.h"
#include "support/escape.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    /* In bytes: a vector up to the first size is put into the page, and text is also shown. */
    LARGEST_ATTACHED = 4096,
    LARGEST_SHOWN = 400,
};

struct page {
    FILE *stream;
    const struct run_table *table;
    const struct references *references;
    /* The section that is being written: the runs of one mode, and the inputs that they had. */
    enum mode mode;
    size_t runs[TABLE_MAX_RUNS], run_count;
    const struct table_row **rows;
    size_t count;
    /* Every erratum that a link leads to, with repeats. */
    LIST(struct erratum) errata;
};

/* Rows that follow each other in `page->rows`. */
struct group {
    const struct table_row *const *rows;
    size_t count;
};

/* Ways to group the rows. */
enum view {
    VIEW_FORMAT,
    VIEW_CLASS,
    VIEW_RULE,
};

/* Like fprintf(), but each %s is escaped, and there is no other conversion. */
PRINTF_LIKE(2, 3) static void put(const struct page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            fputc(*at, page->stream);
        } else {
            escape_string(page->stream, ESCAPE_XML, va_arg(arguments, const char *));
            at++;
        }
    }
    va_end(arguments);
}

/* ---- Groups ---- */

/* The name of the row's group. An id starts with its format, or with where the input is from. */
static struct span key_of(const struct table_row *row, enum view view) {
    const char *text = view == VIEW_FORMAT  ? row->id
                       : view == VIEW_CLASS ? row->vector_class
                                            : row->rule;
    return (struct span){text, text + strcspn(text, view == VIEW_FORMAT ? "/" : "")};
}

static int compare_keys(const struct table_row *a, const struct table_row *b, enum view view) {
    struct span x = key_of(a, view), y = key_of(b, view);
    size_t x_size = (size_t)(x.end - x.at), y_size = (size_t)(y.end - y.at);
    int order = 0;
    if (view == VIEW_CLASS) /* from best to worst */
        order = name_index(vector_class_names, x.at, x_size) -
                name_index(vector_class_names, y.at, y_size);
    if (view == VIEW_RULE) /* the rest last */
        order = !strcmp(x.at, "-") - !strcmp(y.at, "-");
    if (!order)
        order = memcmp(x.at, y.at, x_size < y_size ? x_size : y_size);
    return order ? order : (x_size > y_size) - (x_size < y_size);
}

static int compare_rows(const void *left, const void *right, void *view) {
    const struct table_row *const *a = left, *const *b = right;
    int order = compare_keys(*a, *b, *(enum view *)view);
    return order ? order : strcmp((*a)->id, (*b)->id);
}

static void page_sort(struct page *page, enum view view) {
    qsort_r(page->rows, page->count, sizeof(const struct table_row *), compare_rows, &view);
}

/* Moves `group`, which starts as zeros, to the next one. False at the end. */
static bool page_next_group(const struct page *page, enum view view, struct group *group) {
    group->rows = group->rows ? group->rows + group->count : page->rows;
    group->count = 0;
    while (group->rows + group->count < page->rows + page->count &&
           !compare_keys(group->rows[0], group->rows[group->count], view))
        group->count++;
    return group->count;
}

/* ---- Cells ---- */

struct tally {
    size_t outcomes[OUTCOME_COUNT], passed, failed;
    bool crashed;
};

static struct tally tally_of(struct group group, size_t run) {
    struct tally tally = {0};
    for (size_t i = 0; i < group.count; i++) {
        enum run_outcome outcome = group.rows[i]->outcomes[run];
        tally.outcomes[outcome]++;
        tally.passed += outcome == OUTCOME_PASS;
        tally.failed += outcome_fails(outcome);
        tally.crashed |= outcome_is_breakdown(outcome);
    }
    return tally;
}

static size_t group_failures(const struct page *page, struct group group) {
    size_t failures = 0;
    for (size_t i = 0; i < page->run_count; i++)
        failures += tally_of(group, page->runs[i]).failed;
    return failures;
}

/* Starts a link to the first input of the group that the run fails. */
static void link_first_failure(const struct page *page, struct group group, size_t run) {
    const struct table_row *const *row = group.rows;
    while (!outcome_fails((*row)->outcomes[run]))
        row++;
    put(page, "<a href=\"#%s/%s\">", mode_names[page->mode], (*row)->id);
}

static const char *shade_of(size_t percent) {
    if (percent == 100)
        return "pass";
    return percent >= 90 ? "most" : percent >= 70 ? "many" : "few";
}

/* The share is rounded down, so that 100% means no failure. */
static void print_share(const struct page *page, struct group group, size_t run) {
    struct tally tally = tally_of(group, run);
    size_t ran = tally.passed + tally.failed;
    size_t share = ran ? 100 * tally.passed / ran : 0;
    fprintf(page->stream, "<td class=\"%s%s\"", ran ? shade_of(share) : "none",
            tally.crashed ? " crashed" : "");
    const char *before = " title=\"";
    for (unsigned i = OUTCOME_PASS; tally.failed && i < OUTCOME_COUNT; i++) {
        if (tally.outcomes[i]) {
            fprintf(page->stream, "%s%zu %s", before, tally.outcomes[i], outcome_names[i]);
            before = ", ";
        }
    }
    fputs(tally.failed ? "\">" : ">", page->stream);
    if (tally.failed)
        link_first_failure(page, group, run);
    if (ran)
        fprintf(page->stream, "%zu%%<small>%zu/%zu</small>%s", share, tally.passed, ran,
                tally.failed ? "</a>" : "");
    else
        fputs("&#8211;", page->stream);
}

/* ---- Rows and tables ---- */

static const char *run_name(const struct page *page, size_t run) {
    const struct table_run *described = &page->table->runs[run];
    return pool_text(scope, described->name, table_short_name(described));
}

static void open_table(const struct page *page, const char *title, const char *corner) {
    fprintf(page->stream,
            "<h3>%s</h3>\n<div class=scroll tabindex=0><table>\n"
            "<thead><tr><th scope=col>%s<th scope=col>Inputs",
            title, corner);
    for (size_t i = 0; i < page->run_count; i++)
        put(page, "<th scope=col>%s", run_name(page, page->runs[i]));
    fputs("\n<tbody>\n", page->stream);
}

static void print_shares(const struct page *page, struct group group) {
    fprintf(page->stream, "<td>%zu", group.count);
    for (size_t i = 0; i < page->run_count; i++)
        print_share(page, group, page->runs[i]);
    fputc('\n', page->stream);
}

static void print_totals(const struct page *page) {
    struct group all = {page->rows, page->count};
    fputs("<tr class=all><th scope=row>All inputs", page->stream);
    print_shares(page, all);
    for (int failed = 1; failed >= 0; failed--) {
        fprintf(page->stream, "<tr><th scope=row>%s<td>", failed ? "Failed" : "Not run");
        for (size_t i = 0; i < page->run_count; i++) {
            struct tally tally = tally_of(all, page->runs[i]);
            fprintf(page->stream, "<td>%zu",
                    failed ? tally.failed : all.count - tally.passed - tally.failed);
        }
        fputc('\n', page->stream);
    }
}

static void put_group_name(const struct page *page, enum view view, struct group group) {
    struct span key = key_of(group.rows[0], view);
    const char *name =
        strcmp(key.at, "-") ? pool_text(scope, key.at, (size_t)(key.end - key.at)) : "Other inputs";
    if (view == VIEW_RULE && group_failures(page, group))
        put(page, "<a href=\"#%s-%s\">%s</a>", mode_names[page->mode], key.at, name);
    else
        put(page, "%s", name);
}

static void print_groups(struct page *page, enum view view, const char *heading) {
    if (heading)
        fprintf(page->stream, "<tr class=heading><th scope=rowgroup>%s<td colspan=%zu>\n", heading,
                page->run_count + 1);
    page_sort(page, view);
    for (struct group group = {0}; page_next_group(page, view, &group);) {
        fputs("<tr><th scope=row>", page->stream);
        put_group_name(page, view, group);
        print_shares(page, group);
    }
}

static void print_views(struct page *page) {
    bool vectors = mode_takes_vectors(page->mode);
    page_sort(page, VIEW_RULE);
    open_table(page, vectors ? "By format and by class" : "By kind of input", "Group");
    print_totals(page);
    print_groups(page, VIEW_FORMAT, vectors ? "Format" : "Kind");
    if (vectors) {
        print_groups(page, VIEW_CLASS, "Class");
        fputs("</table></div>\n", page->stream);
        open_table(page, "By rule", "Rule");
        print_groups(page, VIEW_RULE, NULL);
    }
    fputs("</table></div>\n", page->stream);
}

/* ---- One run's failure on one input ---- */

struct account {
    enum run_outcome outcome;
    const char *message, *output_rule; /* "" if there is none, as in `erratum.id` */
    struct erratum erratum;
    bool borrowed; /* the erratum is that of LLVM, which fails alike */
};

static struct account account_of(const struct page *page, const struct table_row *row, size_t run) {
    const struct table_run *described = &page->table->runs[run];
    const struct run_table *source = described->source;
    const struct table_row *own =
        source ? find_by_id(row->id, source->rows, source->count, sizeof *own) : row;
    struct account account = {.outcome = row->outcomes[run],
                              .message = own && own->message ? own->message : "",
                              .output_rule = own && own->output_rule ? own->output_rule : "",
                              .erratum.id = "",
                              .borrowed = !described->notes};
    if (outcome_fails(account.outcome))
        notes_find(account.borrowed ? &page->references->llvm : described->notes,
                   (struct failure){row->id, page->mode, account.outcome, described->release},
                   &account.erratum);
    return account;
}

static bool same_account(const struct account *a, const struct account *b) {
    return a->outcome == b->outcome && a->borrowed == b->borrowed &&
           !strcmp(a->erratum.id, b->erratum.id) && !strcmp(a->message, b->message);
}

static void put_cause(struct page *page, const struct account *account) {
    put(page, "%s%s", *account->message ? ": " : "", account->message);
    const struct sprof42_rule *rule = sprof42_rule_find(account->output_rule);
    if (rule)
        put(page, ". Rule %s: %s", rule->id, rule->statement);
    if (!*account->erratum.id)
        return;
    put(page, " (%serratum <a href=\"#erratum-%s\">%s</a>)",
        account->borrowed ? "llvm-profdata fails alike: " : "", account->erratum.id,
        account->erratum.id);
    POOL_ADD(scope, page->errata, account->erratum);
}

/* Runs that fail alike share a line. */
static void print_accounts(struct page *page, const struct table_row *row) {
    struct account accounts[TABLE_MAX_RUNS];
    for (size_t i = 0; i < page->run_count; i++)
        accounts[i] = account_of(page, row, page->runs[i]);
    fputs("<ul>", page->stream);
    for (size_t first = 0; first < page->run_count; first++) {
        struct account account = accounts[first];
        if (!outcome_fails(account.outcome))
            continue;
        fprintf(page->stream, "<li><span class=%s>%s</span>",
                outcome_is_breakdown(account.outcome) ? "crash" : "wrong",
                outcome_names[account.outcome]);
        for (size_t i = first; i < page->run_count; i++) {
            if (same_account(&account, &accounts[i])) {
                put(page, "%s%s", i == first ? " in " : ", ", run_name(page, page->runs[i]));
                accounts[i].outcome = OUTCOME_SKIPPED;
            }
        }
        put_cause(page, &account);
    }
    fputs("</ul>", page->stream);
}

/* ---- One input ---- */

/* The link holds the file itself, so it works wherever the page is put. */
static void put_download(const struct page *page, const char *path, struct input bytes) {
    const char *slash = strrchr(path, '/');
    put(page, "<a download=\"%s\" href=\"data:application/octet-stream,", slash ? slash + 1 : path);
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        fprintf(page->stream, isalnum(byte) ? "%c" : "%%%02X", byte);
    }
    put(page, "\">%s</a>", path);
}

static void put_lines(const struct page *page, struct input bytes) {
    fputs("<pre>\n", page->stream); /* a browser drops this first line feed */
    for (size_t i = 0, start = 0; i <= bytes.size; i++) {
        if (i == bytes.size || bytes.data[i] == '\n') {
            char line[4 * LARGEST_SHOWN + 8];
            put(page, "%s", sprof42_escape(bytes.data + start, i - start, line, sizeof line));
            fputs(i < bytes.size ? "\n" : "</pre>", page->stream);
            start = i + 1;
        }
    }
}

/* The id of a writer's input names the vector whose meaning it has. */
static void print_vector(const struct page *page, const char *id) {
    const struct manifest *manifest = &page->references->manifest;
    bool is_meaning = !strncmp(id, "profile/", strlen("profile/"));
    const struct vector *vector = find_by_id(is_meaning ? id + strlen("profile/") : id,
                                             manifest->vectors, manifest->count, sizeof *vector);
    const char *file = !vector ? NULL : is_meaning ? vector->expected : vector->file;
    if (!file)
        return;
    char *path = pool_format(scope, "%s/%s", page->references->suite, file);
    struct input bytes;
    bool attached = !scoped_read(path, LARGEST_ATTACHED, &bytes);
    fprintf(page->stream, "<p>%s of suite %u: ", is_meaning ? "Profile" : "Vector",
            manifest->version);
    if (attached)
        put_download(page, file, bytes);
    else
        put(page, "%s", file);
    fputs("</p>", page->stream);
    const char *suffix = strrchr(file, '.');
    if (attached && bytes.size && bytes.size <= LARGEST_SHOWN && suffix && !strcmp(suffix, ".prof"))
        put_lines(page, bytes);
}

static void print_input(struct page *page, const struct table_row *row) {
    const char *mode = mode_names[page->mode];
    put(page, "<article id=\"%s/%s\"><h5>%s</h5>", mode, row->id, row->id);
    if (strcmp(row->vector_class, "-") != 0) {
        put(page, "<p>The file is %s", row->vector_class);
        if (strcmp(row->rule, "-") != 0)
            put(page, "%s rule <a href=\"#%s-%s\">%s</a>",
                strcmp(row->vector_class, "valid") ? " by" : ", on the good side of", mode,
                row->rule, row->rule);
        fputs(".</p>", page->stream);
    }
    print_accounts(page, row);
    print_vector(page, row->id);
    fputs("</article>\n", page->stream);
}

static void print_rule(const struct page *page, const char *id) {
    const struct sprof42_rule *rule = sprof42_rule_find(id);
    put(page, "<h4 id=\"%s-%s\">%s</h4>\n<p>%s</p>\n", mode_names[page->mode], id,
        strcmp(id, "-") ? id : "Inputs that are about no one rule", rule ? rule->statement : "");
}

static void print_failures(struct page *page) {
    page_sort(page, VIEW_RULE);
    for (struct group group = {0}; page_next_group(page, VIEW_RULE, &group);) {
        if (!group_failures(page, group))
            continue;
        if (mode_takes_vectors(page->mode) || strcmp(group.rows[0]->rule, "-") != 0)
            print_rule(page, group.rows[0]->rule);
        for (size_t i = 0; i < group.count; i++)
            if (group_failures(page, (struct group){group.rows + i, 1}))
                print_input(page, group.rows[i]);
    }
}

static void print_errata(struct page *page) {
    if (!page->errata.count)
        return;
    sort_by_id(page->errata.items, page->errata.count, sizeof *page->errata.items);
    fputs("<h2 id=errata>Errata</h2>\n", page->stream);
    for (size_t i = 0; i < page->errata.count; i++) {
        const struct erratum *erratum = &page->errata.items[i];
        if (!i || strcmp(erratum->id, erratum[-1].id) != 0)
            put(page, "<article id=\"erratum-%s\"><h5>%s</h5><p>Releases: %s</p>%s</article>\n",
                erratum->id, erratum->id, erratum->releases, erratum->text);
    }
}

/* ---- The frame, with a section for each kind of subject ---- */

static const char legend[] =
    "<p>A column is one run of <code>sprof42 conform</code>. A cell gives the share of its inputs "
    "that passed, among those that ran, and leads to the first that failed.</p>\n"
    "<p class=legend><span class=pass>all passed</span> "
    "<span class=most>90% or more</span> <span class=many>70% or more</span> "
    "<span class=few>under 70%</span> "
    "<span class=\"none crashed\">some crashed, hung or flooded&ensp;</span> "
    "<span class=none>&#8211; none ran</span></p>\n";

/* In the order of the page. */
static const struct section {
    enum mode mode;
    const char *title, *demand;
} sections[] = {
    {MODE_READER, "Readers",
     "A reader must accept each conforming file with its meaning, and reject each malformed one."},
    {MODE_WRITER, "Writers",
     "A writer must turn each profile into a conforming file with its meaning."},
    {MODE_CHECKER, "Checkers", "A checker must give each file its verdict."},
    {MODE_DISCRIMINATORS, "Discriminator codecs",
     "A codec must unpack and pack each value of the table, and refuse fields that do not fit."},
    {MODE_PRODUCER, "Producers", "A producer must turn each recording into the right counts."},
    {MODE_COMPILER, "Compilers", "A compiler must apply each count of a profile to its program."},
    {MODE_COMPAT, "Format changes",
     "The new build of a tool must stay compatible with the old one."},
};

static const char *subject_of(const struct table_run *run) {
    return run->subject ? run->subject : run->name;
}

static void put_title(const struct page *page) {
    const struct table_run *runs = page->table->runs;
    fputs("Sample profile conformance", page->stream);
    for (size_t run = 0; run < page->table->run_count; run++) {
        size_t first = 0;
        while (strcmp(subject_of(&runs[first]), subject_of(&runs[run])) != 0)
            first++;
        if (first == run)
            put(page, "%s%s", run ? ", " : ": ", subject_of(&runs[run]));
    }
}

/* Selects the runs of a mode, and the rows that belong to it. False if there is no such run. */
static bool open_section(struct page *page, enum mode mode) {
    const struct run_table *table = page->table;
    page->mode = mode;
    page->run_count = page->count = 0;
    for (size_t run = 0; run < table->run_count; run++)
        if (table->runs[run].mode == mode)
            page->runs[page->run_count++] = run;
    for (const struct table_row *row = table->rows; row < table->rows + table->count; row++) {
        bool belongs = mode_takes_vectors(mode) && strcmp(row->vector_class, "-") != 0;
        for (size_t i = 0; i < page->run_count; i++)
            belongs |= row->outcomes[page->runs[i]] != OUTCOME_SKIPPED;
        if (belongs)
            page->rows[page->count++] = row;
    }
    return page->run_count;
}

static bool ran_alike(const struct table_run *a, const struct table_run *b) {
    if (!a->command || !b->command)
        return a->command == b->command && a->suite == b->suite;
    return a->suite == b->suite && !strcmp(a->command, b->command);
}

/* Neighbours with the same suite and command share an entry. */
static void print_commands(const struct page *page) {
    const struct table_run *runs = page->table->runs;
    fputs("<h3>What was run</h3>\n<dl>\n", page->stream);
    for (size_t i = 0; i < page->run_count;) {
        const struct table_run *first = &runs[page->runs[i]];
        fputs("<dt>", page->stream);
        if (first->subject)
            put(page, "%s ", first->subject);
        for (const char *comma = ""; i < page->run_count && ran_alike(first, &runs[page->runs[i]]);
             comma = ", ")
            put(page, "%s%s", comma, run_name(page, page->runs[i++]));
        if (first->suite)
            fprintf(page->stream, " <small>on suite %u</small>", first->suite);
        if (first->command)
            put(page, "<dd><code>%s</code>\n", first->command);
        else
            fputs("<dd>These results do not record their command.\n", page->stream);
    }
    fputs("</dl>\n", page->stream);
}

static void print_head(struct page *page) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          page->stream);
    put_title(page);
    fprintf(page->stream, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>", page_css);
    put_title(page);
    fputs("</h1>\n<nav>", page->stream);
    for (const struct section *s = sections; s < sections + ARRAY_SIZE(sections); s++) {
        if (!open_section(page, s->mode))
            continue;
        fprintf(page->stream, "<a href=\"#%s\">%s</a> ", mode_names[s->mode], s->title);
        if (group_failures(page, (struct group){page->rows, page->count}))
            fprintf(page->stream, "<a href=\"#%s-failures\">%s: failures</a> ", mode_names[s->mode],
                    s->title);
    }
    fprintf(page->stream, "</nav>\n%s", legend);
}

void html_print(FILE *stream, const struct run_table *table, const struct references *references) {
    struct page page = {.stream = stream,
                        .table = table,
                        .references = references,
                        .rows =
                            pool_allocate(scope, table->count, sizeof(const struct table_row *))};
    print_head(&page);
    for (const struct section *s = sections; s < sections + ARRAY_SIZE(sections); s++) {
        if (!open_section(&page, s->mode))
            continue;
        fprintf(stream, "<h2 id=%s>%s</h2>\n<p>%s</p>\n", mode_names[s->mode], s->title, s->demand);
        print_commands(&page);
        print_views(&page);
    }
    for (const struct section *s = sections; s < sections + ARRAY_SIZE(sections); s++) {
        if (!open_section(&page, s->mode) ||
            !group_failures(&page, (struct group){page.rows, page.count}))
            continue;
        fprintf(stream, "<h2 id=%s-failures>%s: failures</h2>\n", mode_names[s->mode], s->title);
        print_failures(&page);
    }
    print_errata(&page);
    fputs("<p><small>Written by sprof42 " SPROF42_VERSION
          ", for specification " SPROF42_SPEC_VERSION ".</small></p>\n</body>\n</html>\n",
          stream);
}

int references_load(const char *suite, bool required, struct references *references) {
    *references = (struct references){.suite = suite};
    int status = notes_load_installed(false, &references->llvm);
    return status ? status : manifest_load(suite, required, &references->manifest);
}
