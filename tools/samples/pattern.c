#include "samples/pattern.h"

#include "support/exit.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct typed_name typed_name_of(const char *text, size_t size) {
    struct typed_name typed = {.md5 = sprof42_name_md5((struct sprof42_name){text, size, 0})};
    if (size && strspn(text, "0123456789") == size) {
        errno = 0;
        typed.number = strtoull(text, NULL, 10);
        typed.is_number = !errno;
    }
    return typed;
}

bool typed_name_is(struct typed_name typed, uint64_t md5) {
    return md5 == typed.md5 || (typed.is_number && md5 == typed.number);
}

struct pattern pattern_of(const char *text) {
    return (struct pattern){text, typed_name_of(text, strlen(text)),
                            strpbrk(text, "*?[\\") != NULL};
}

bool pattern_matches(const struct pattern *pattern, struct sprof42_name name) {
    if (!name.text || pattern->literal.is_number)
        return typed_name_is(pattern->literal, sprof42_name_md5(name));
    char *text = must_have(strndup(name.text, name.size));
    bool matches = strcmp(pattern->text, text) == 0 ||
                   (pattern->has_wildcards && fnmatch(pattern->text, text, 0) == 0);
    free(text);
    return matches;
}
