/* The page's account of each failure: its rule, its vector, and the erratum that explains it. */
#include "runner/conform/page.h"
#include "runner/stored/ids.h"
#include "support/files.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* In bytes: a vector up to the first size is put into the page, and text is also shown. */
    LARGEST_ATTACHED = 4096,
    LARGEST_SHOWN = 400,
};

/* ---- One run's failure on one input ---- */

struct account {
    enum outcome outcome;
    const char *message, *output_rule; /* "" if there is none, as in `erratum.id` */
    struct erratum erratum;
    bool borrowed; /* the erratum is that of LLVM, which fails alike */
};

static struct account account_of(const struct page *page, const struct table_row *row, size_t run) {
    const struct table_run *described = &page->table->runs[run];
    const struct table *source = described->source;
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

static void put_link(const struct page *page, const char *prefix, const char *name) {
    fprintf(page->stream, "<a href=\"#%s-", prefix);
    put(page, name);
    fputs("\">", page->stream);
    put(page, name);
    fputs("</a>", page->stream);
}

static void put_cause(struct page *page, const struct account *account) {
    fputs(*account->message ? ": " : "", page->stream);
    put(page, account->message);
    const struct sprof42_rule *rule = sprof42_rule_find(account->output_rule);
    if (rule) {
        fprintf(page->stream, ". Rule %s: ", rule->id);
        put(page, rule->statement);
    }
    if (!*account->erratum.id)
        return;
    fputs(account->borrowed ? " (llvm-profdata fails alike: erratum " : " (erratum ", page->stream);
    put_link(page, "erratum", account->erratum.id);
    fputc(')', page->stream);
    if (page->erratum_count == page->erratum_capacity) {
        page->erratum_capacity = 2 * page->erratum_capacity + 64;
        page->errata =
            must_have(reallocarray(page->errata, page->erratum_capacity, sizeof *page->errata));
    }
    page->errata[page->erratum_count++] = account->erratum;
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
                is_breakdown(account.outcome) ? "crash" : "wrong", outcome_names[account.outcome]);
        for (size_t i = first; i < page->run_count; i++) {
            if (same_account(&account, &accounts[i])) {
                fputs(i == first ? " in " : ", ", page->stream);
                put_run_name(page, page->runs[i]);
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
    fputs("<a download=\"", page->stream);
    put(page, slash ? slash + 1 : path);
    fputs("\" href=\"data:application/octet-stream,", page->stream);
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        fprintf(page->stream, isalnum(byte) ? "%c" : "%%%02X", byte);
    }
    fputs("\">", page->stream);
    put(page, path);
    fputs("</a>", page->stream);
}

static void put_lines(const struct page *page, struct input bytes) {
    fputs("<pre>\n", page->stream); /* a browser drops this first line feed */
    for (size_t i = 0, start = 0; i <= bytes.size; i++) {
        if (i == bytes.size || bytes.data[i] == '\n') {
            char line[4 * LARGEST_SHOWN + 8];
            put(page, sprof42_escape(bytes.data + start, i - start, line, sizeof line));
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
    char *path = must_format("%s/%s", page->references->suite, file);
    struct input bytes;
    bool attached = !input_read(path, LARGEST_ATTACHED, &bytes);
    fprintf(page->stream, "<p>%s of suite %u: ", is_meaning ? "Profile" : "Vector",
            manifest->version);
    if (attached)
        put_download(page, file, bytes);
    else
        put(page, file);
    fputs("</p>", page->stream);
    const char *suffix = strrchr(file, '.');
    if (attached && bytes.size && bytes.size <= LARGEST_SHOWN && suffix && !strcmp(suffix, ".prof"))
        put_lines(page, bytes);
    input_close(&bytes);
    free(path);
}

static void print_input(struct page *page, const struct table_row *row) {
    fprintf(page->stream, "<article id=\"%s/", mode_names[page->mode]);
    put(page, row->id);
    fputs("\"><h5>", page->stream);
    put(page, row->id);
    fputs("</h5>", page->stream);
    if (strcmp(row->vector_class, "-") != 0) {
        fputs("<p>The file is ", page->stream);
        put(page, row->vector_class);
        if (strcmp(row->rule, "-") != 0) {
            fputs(strcmp(row->vector_class, "valid") ? " by rule " : ", on the good side of rule ",
                  page->stream);
            put_link(page, mode_names[page->mode], row->rule);
        }
        fputs(".</p>", page->stream);
    }
    print_accounts(page, row);
    print_vector(page, row->id);
    fputs("</article>\n", page->stream);
}

static void print_rule(const struct page *page, const char *id) {
    const struct sprof42_rule *rule = sprof42_rule_find(id);
    fprintf(page->stream, "<h4 id=\"%s-", mode_names[page->mode]);
    put(page, id);
    fputs("\">", page->stream);
    put(page, strcmp(id, "-") ? id : "Inputs that are about no one rule");
    fputs("</h4>\n<p>", page->stream);
    put(page, rule ? rule->statement : "");
    fputs("</p>\n", page->stream);
}

void print_failures(struct page *page) {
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

void print_errata(struct page *page) {
    if (!page->erratum_count)
        return;
    sort_by_id(page->errata, page->erratum_count, sizeof *page->errata);
    fputs("<h2 id=errata>Errata</h2>\n", page->stream);
    for (size_t i = 0; i < page->erratum_count; i++) {
        const struct erratum *erratum = &page->errata[i];
        if (i && !strcmp(erratum->id, erratum[-1].id))
            continue;
        fputs("<article id=\"erratum-", page->stream);
        put(page, erratum->id);
        fputs("\"><h5>", page->stream);
        put(page, erratum->id);
        fputs("</h5><p>Releases: ", page->stream);
        put(page, erratum->releases);
        fputs("</p>", page->stream);
        put(page, erratum->text);
        fputs("</article>\n", page->stream);
    }
}
