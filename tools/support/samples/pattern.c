#include "support/samples/pattern.h"

#include "support/exit.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct pattern pattern_of(const char *text) {
    struct pattern pattern = {.text = text,
                              .md5 = sprof42_name_md5(sprof42_name_of(text)),
                              .has_wildcards = strpbrk(text, WILDCARDS) != NULL};
    if (*text && !text[strspn(text, "0123456789")]) {
        errno = 0;
        pattern.number = strtoull(text, NULL, 10);
        pattern.is_number = !errno;
    }
    return pattern;
}

bool pattern_is(const struct pattern *pattern, uint64_t md5) {
    return md5 == pattern->md5 || (pattern->is_number && md5 == pattern->number);
}

bool pattern_matches(const struct pattern *pattern, struct sprof42_name name) {
    if (!name.text || pattern->is_number)
        return pattern_is(pattern, sprof42_name_md5(name));
    char *text = must_have(strndup(name.text, name.size));
    bool matches = strcmp(pattern->text, text) == 0 ||
                   (pattern->has_wildcards && fnmatch(pattern->text, text, 0) == 0);
    free(text);
    return matches;
}
