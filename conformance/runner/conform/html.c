/* The frame of the HTML page, and a section for each kind of subject. */
#include "runner/conform/page.h"

#include <stdlib.h>
#include <string.h>

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;margin:1.5rem;color:#1c2026;background:#fff}\n"
    "h1{font-size:1.5rem;margin:0 0 .4rem}h2{margin:1.6rem 0 .3rem;font-size:1.25rem}\n"
    "h3{margin:1.2rem 0 .4rem;font-size:1.05rem}h4{margin:1.4rem 0 "
    ".2rem}h5{font-size:1em;margin:0}\n"
    "h1,h4,h5,p,dt,dd,li{overflow-wrap:anywhere}p{max-width:75rem;margin:.4rem 0}\n"
    "a{color:#12509b}nav a{margin-right:1em;white-space:nowrap}code,pre{font-size:.85em}\n"
    ".legend span,li>span{padding:.1em .5em;border-radius:3px}\n"
    ".legend span{display:inline-block;margin:.15em .2em .15em 0;font-size:13px}\n"
    "dl{margin:.4rem 0;font-size:14px}dt{font-weight:600}dd{margin:0 0 .3em 1.2em}\n"
    "dt small{font-weight:400;font-size:1em}\n"
    /* A box that scrolls keeps both its row and its column headers in view. */
    ".scroll{overflow:auto;max-height:85vh;width:fit-content;max-width:100%;"
    "border:1px solid #c9ced6}\n"
    "table{border-spacing:0;font-size:13px;line-height:1.2;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:3px 5px;border:solid #fff;border-width:0 1px 1px 0}\n"
    "td{text-align:center;white-space:nowrap}td small{display:block;font-size:10px}\n"
    "td a{color:inherit;display:block;text-decoration:none}td a:hover{text-decoration:underline}\n"
    "th{background:#fff;text-align:left}\n"
    "tbody th{position:sticky;left:0;font-weight:400;white-space:nowrap;"
    "border-right-color:#c9ced6}\n"
    "thead th{position:sticky;top:0;z-index:1;text-align:center;background:#e6e9ee}\n"
    "thead th:first-child{left:0;z-index:2;text-align:left}\n"
    ".heading th,.all th{font-weight:600}.heading th{padding-top:.7em}\n"
    "article{border-top:1px solid #dfe3e8;padding:.4rem .3rem;max-width:66rem;font-size:14px}\n"
    "article p{margin:0;color:#4a5260}ul{margin:.2rem 0;padding:0;list-style:none}li{margin:.25em "
    "0}\n"
    "pre{margin:.3rem 0;padding:.3rem .5rem;background:#f5f6f8;overflow:auto}\n"
    ":target{background:#fff8dc}\n"
    ".none{background:#f0f1f3;color:#5b6370}.pass{background:#d5efdc;color:#17592b}\n"
    ".most{background:#fdf6d3}.many{background:#fbdfae}.few{background:#f5b99b}\n"
    ".crashed{background-image:linear-gradient(225deg,#a82330 7px,transparent 7px)}\n"
    ".wrong{background:#fbdfae}.crash{background:#a82330;color:#fff}\n"
    "@media(max-width:40rem){body{margin:.7rem}tbody th{white-space:normal;min-width:7.5em}}\n";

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
        if (first == run) {
            fputs(run ? ", " : ": ", page->stream);
            put(page, subject_of(&runs[run]));
        }
    }
}

/* Selects the runs of a mode, and the rows that belong to it. False if there is no such run. */
static bool open_section(struct page *page, enum mode mode) {
    const struct table *table = page->table;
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
        if (first->subject) {
            put(page, first->subject);
            fputc(' ', page->stream);
        }
        for (const char *comma = ""; i < page->run_count && ran_alike(first, &runs[page->runs[i]]);
             comma = ", ") {
            fputs(comma, page->stream);
            put_run_name(page, page->runs[i++]);
        }
        if (first->suite)
            fprintf(page->stream, " <small>on suite %u</small>", first->suite);
        fputs(first->command ? "<dd><code>" : "<dd>", page->stream);
        put(page, first->command ? first->command : "These results do not record their command.");
        fputs(first->command ? "</code>\n" : "\n", page->stream);
    }
    fputs("</dl>\n", page->stream);
}

static void print_head(struct page *page) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          page->stream);
    put_title(page);
    fprintf(page->stream, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>", style);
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

void html_print(FILE *stream, const struct table *table, const struct references *references) {
    struct page page = {.stream = stream,
                        .table = table,
                        .references = references,
                        .rows = must_allocate(table->count, sizeof(const struct table_row *))};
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
    free(page.errata);
    free(page.rows);
}
