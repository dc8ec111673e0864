/* The page's tables: which share of a group of inputs each run passed. */
#include "runner/conform/page.h"

#include <stdlib.h>
#include <string.h>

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

void page_sort(struct page *page, enum view view) {
    qsort_r(page->rows, page->count, sizeof(const struct table_row *), compare_rows, &view);
}

bool page_next_group(const struct page *page, enum view view, struct group *group) {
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
        enum outcome outcome = group.rows[i]->outcomes[run];
        tally.outcomes[outcome]++;
        tally.passed += outcome == OUTCOME_PASS;
        tally.failed += outcome_fails(outcome);
        tally.crashed |= is_breakdown(outcome);
    }
    return tally;
}

size_t group_failures(const struct page *page, struct group group) {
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
    fprintf(page->stream, "<a href=\"#%s/", mode_names[page->mode]);
    put(page, (*row)->id);
    fputs("\">", page->stream);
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

void put_run_name(const struct page *page, size_t run) {
    const struct table_run *described = &page->table->runs[run];
    escape_bytes(page->stream, ESCAPE_XML, described->name, table_short_name(described));
}

static void open_table(const struct page *page, const char *title, const char *corner) {
    fprintf(page->stream,
            "<h3>%s</h3>\n<div class=scroll tabindex=0><table>\n"
            "<thead><tr><th scope=col>%s<th scope=col>Inputs",
            title, corner);
    for (size_t i = 0; i < page->run_count; i++) {
        fputs("<th scope=col>", page->stream);
        put_run_name(page, page->runs[i]);
    }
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
    bool linked = view == VIEW_RULE && group_failures(page, group);
    if (linked) {
        fprintf(page->stream, "<a href=\"#%s-", mode_names[page->mode]);
        put(page, key.at);
        fputs("\">", page->stream);
    }
    if (strcmp(key.at, "-") != 0)
        escape_bytes(page->stream, ESCAPE_XML, key.at, (size_t)(key.end - key.at));
    else
        fputs("Other inputs", page->stream);
    fputs(linked ? "</a>" : "", page->stream);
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

void print_views(struct page *page) {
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
