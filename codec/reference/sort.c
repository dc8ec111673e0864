/* The canonical order of SPEC.md section 10. Sorting a list by what makes its items unique also
 * brings repeats next to each other, so the DUP- rules are judged here. */
#include "raw102.h"

#include <stdlib.h>
#include <string.h>

static int compare(uint64_t a, uint64_t b) {
    return a < b ? -1 : a > b;
}

static int compare_locations(struct raw102_location a, struct raw102_location b) {
    return a.line != b.line ? compare(a.line, b.line) : compare(a.discriminator, b.discriminator);
}

/* strcmp() compares unsigned bytes and puts a prefix first, as section 10 asks. */
static int names_by_text(const void *left, const void *right) {
    struct raw102_name *const *a = left, *const *b = right;
    return strcmp((*a)->text, (*b)->text);
}

/* Once the table is sorted, comparing two indices compares the names, however long they are. */
static int targets_by_name(const void *left, const void *right) {
    const struct raw102_target *a = left, *b = right;
    return compare(a->name->index, b->name->index);
}

/* Point 4: sorted call targets. The most frequent target comes first, and names settle a tie. LLVM
 * 3.8 wrote them in the order of a hash table, so a reader must accept any order. */
static int targets_by_count(const void *left, const void *right) {
    const struct raw102_target *a = left, *b = right;
    return a->count != b->count ? compare(b->count, a->count) : targets_by_name(a, b);
}

static int records_by_location(const void *left, const void *right) {
    const struct raw102_record *a = left, *b = right;
    return compare_locations(a->location, b->location);
}

static int inlinees_by_location(const void *left, const void *right) {
    const struct raw102_inlinee *a = left, *b = right;
    int order = compare_locations(a->location, b->location);
    return order ? order : compare(a->body.name->index, b->body.name->index);
}

static int functions_by_name(const void *left, const void *right) {
    const struct raw102_function *a = left, *b = right;
    return compare(a->body.name->index, b->body.name->index);
}

static int functions_by_total(const void *left, const void *right) {
    const struct raw102_function *a = left, *b = right;
    int order = compare(b->body.total, a->body.total);
    return order ? order : functions_by_name(a, b);
}

/* An empty list is a null pointer, which qsort() does not accept. */
static void sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *)) {
    if (count > 0)
        qsort(items, count, size, order);
}

/* Of two equal items, the later one in the file is at fault. The first repeat found is kept. */
static void refuse_repeat(struct raw102_result *result, const char *rule, size_t a, size_t b) {
    if (result->status != RAW102_OK)
        return;
    *result = (struct raw102_result){RAW102_NONCONFORMING, rule, a > b ? a : b, ""};
    snprintf(result->message, sizeof result->message,
             "this repeats the item at 0x%zx, expected it once", a < b ? a : b);
}

static void sort_targets(struct raw102_record *record, struct raw102_result *result) {
    struct raw102_target *targets = record->targets;
    sort(targets, record->target_count, sizeof *targets, targets_by_name);
    for (size_t i = 1; i < record->target_count; i++)
        if (targets_by_name(&targets[i - 1], &targets[i]) == 0)
            refuse_repeat(result, "DUP-TARGET", targets[i - 1].offset, targets[i].offset);
    sort(targets, record->target_count, sizeof *targets, targets_by_count);
}

static void sort_body(struct raw102_body *body, struct raw102_result *result) {
    struct raw102_record *records = body->records;
    sort(records, body->record_count, sizeof *records, records_by_location);
    for (size_t i = 0; i < body->record_count; i++) {
        if (i > 0 && records_by_location(&records[i - 1], &records[i]) == 0)
            refuse_repeat(result, "DUP-RECORD", records[i - 1].offset, records[i].offset);
        sort_targets(&records[i], result);
    }

    struct raw102_inlinee *inlinees = body->inlinees;
    sort(inlinees, body->inlinee_count, sizeof *inlinees, inlinees_by_location);
    for (size_t i = 0; i < body->inlinee_count; i++) {
        if (i > 0 && inlinees_by_location(&inlinees[i - 1], &inlinees[i]) == 0)
            refuse_repeat(result, "DUP-INLINEE", inlinees[i - 1].offset, inlinees[i].offset);
        sort_body(&inlinees[i].body, result);
    }
}

static void sort_names(struct raw102_profile *profile, struct raw102_result *result) {
    struct raw102_name **names = profile->names;
    sort(names, profile->name_count, sizeof(struct raw102_name *), names_by_text);
    for (size_t i = 0; i < profile->name_count; i++) {
        if (i > 0 && names_by_text(&names[i - 1], &names[i]) == 0)
            refuse_repeat(result, "DUP-NAME", names[i - 1]->offset, names[i]->offset);
        names[i]->index = i;
    }
}

struct raw102_result raw102_sort(struct raw102_profile *profile) {
    struct raw102_result result = {.status = RAW102_OK};
    sort_names(profile, &result);

    struct raw102_function *functions = profile->functions;
    sort(functions, profile->function_count, sizeof *functions, functions_by_name);
    for (size_t i = 0; i < profile->function_count; i++) {
        if (i > 0 && functions_by_name(&functions[i - 1], &functions[i]) == 0)
            refuse_repeat(&result, "DUP-FUNCTION", functions[i - 1].offset, functions[i].offset);
        sort_body(&functions[i].body, &result);
    }
    sort(functions, profile->function_count, sizeof *functions, functions_by_total);
    return result;
}
