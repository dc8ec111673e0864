#include "transcript.h"

static bool says(const struct sighting *s, const char *line, size_t size) {
    size_t label = strlen(s->label);
    return size == label + 1 + strlen(s->message) && strncmp(line, s->label, label) == 0 &&
           strncmp(line + label + 1, s->message, size - label - 1) == 0;
}

void expect_said(const char *row, const char *lines) {
    bool claimed[MAX_SIGHTINGS] = {0};
    size_t wanted = 0, matched = 0;
    for (const char *at = lines, *end; (end = strchr(at, '\n')); at = end + 1, wanted++) {
        size_t i = 0;
        while (i < seen_count && (claimed[i] || !says(&seen[i], at, (size_t)(end - at))))
            i++;
        if (i < seen_count)
            matched += claimed[i] = true;
    }
    bool same = matched == wanted && matched == seen_count;
    for (size_t i = 0; !same && i < seen_count; i++)
        print_error("found %s %s\n", seen[i].label, seen[i].message);
    require(same, "%s: expected\n%s", row, lines);
    seen_count = 0;
}

void forget(const char *rule) {
    size_t kept = 0;
    for (size_t i = 0; i < seen_count; i++)
        if (strcmp(seen[i].finding.rule->id, rule) != 0)
            seen[kept++] = seen[i];
    seen_count = kept;
}

enum sprof42_status check_twice(struct blob input) {
    struct sprof42_options silent = options;
    silent.on_finding = NULL;
    enum sprof42_status verdict = sprof42_check(input.data, input.size, &silent, NULL);
    expect_status("with a listener", check(input, NULL), verdict);
    return verdict;
}

const struct sprof42_consumer *consumer(const char *name) {
    const struct sprof42_consumer *found;
    expect_status(name, sprof42_consumer_find(name, &found), SPROF42_OK);
    return found;
}
