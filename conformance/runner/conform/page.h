/* What the parts of the HTML page share. */
#ifndef RUNNER_CONFORM_PAGE_H
#define RUNNER_CONFORM_PAGE_H

#include "runner/conform/html.h"
#include "support/escape.h"

struct page {
    FILE *stream;
    const struct table *table;
    const struct references *references;
    /* The section that is being written: the runs of one mode, and the inputs that they had. */
    enum mode mode;
    size_t runs[TABLE_MAX_RUNS], run_count;
    const struct table_row **rows;
    size_t count;
    /* Every erratum that a link leads to, with repeats. */
    struct erratum *errata;
    size_t erratum_count, erratum_capacity;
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

static inline void put(const struct page *page, const char *text) {
    escape_string(page->stream, ESCAPE_XML, text);
}

static inline bool is_breakdown(enum outcome outcome) {
    return outcome == OUTCOME_CRASH || outcome == OUTCOME_HANG || outcome == OUTCOME_FLOOD;
}

/* ---- html_views.c ---- */

/* Sorts the rows into their groups. */
void page_sort(struct page *page, enum view view);
/* Moves `group`, which starts as zeros, to the next one. False at the end. */
bool page_next_group(const struct page *page, enum view view, struct group *group);
/* How many outcomes of the section's runs are failures. */
size_t group_failures(const struct page *page, struct group group);
void put_run_name(const struct page *page, size_t run);
/* The tables of shares. */
void print_views(struct page *page);

/* ---- html_failures.c ---- */

/* Every input of the section that some run fails, under its rule. */
void print_failures(struct page *page);
void print_errata(struct page *page);

#endif
