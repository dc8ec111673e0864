#include "program/read/names.h"

#include <ctype.h>
#include <string.h>

static const char uniq[] = ".__uniq.";

static const char *find(struct sprof42_name name, const char *part) {
    return memmem(name.text, name.size, part, strlen(part));
}

static struct sprof42_name up_to(struct sprof42_name name, const char *end) {
    if (end)
        name.size = (size_t)(end - name.text);
    return name;
}

static struct sprof42_name from(struct sprof42_name name, size_t start) {
    return (struct sprof42_name){.text = name.text + start, .size = name.size - start};
}

bool name_equal(struct sprof42_name a, struct sprof42_name b) {
    return a.size == b.size && memcmp(a.text, b.text, a.size) == 0;
}

bool name_contains(struct sprof42_name name, const char *part) {
    return find(name, part);
}

bool name_is_mangled(struct sprof42_name name) {
    return name.size > 2 && memcmp(name.text, "_Z", 2) == 0;
}

bool name_has_uniq(struct sprof42_name name) {
    return find(name, uniq);
}

struct sprof42_name name_stem(struct sprof42_name name) {
    return up_to(name, memchr(name.text, '.', name.size));
}

struct sprof42_name name_through_uniq(struct sprof42_name name) {
    const char *suffix = find(name, uniq);
    if (!suffix)
        return name_stem(name);
    struct sprof42_name number = from(name, (size_t)(suffix - name.text) + strlen(uniq));
    return up_to(name, memchr(number.text, '.', number.size));
}

struct sprof42_name name_identifier(struct sprof42_name name) {
    const struct sprof42_name none = {.text = ""};
    if (!name_is_mangled(name))
        return none;
    struct sprof42_name last = none;
    const char *at = name.text + 2, *end = name.text + name.size;
    bool nested = *at == 'N';
    do {
        while (at < end && (*at == 'N' || *at == 'K' || *at == 'L'))
            at++;
        size_t length = 0;
        while (at < end && isdigit((unsigned char)*at) && length < name.size)
            length = 10 * length + (size_t)(*at++ - '0');
        if (!length || length > (size_t)(end - at))
            break;
        last = (struct sprof42_name){.text = at, .size = length};
        at += length;
    } while (nested);
    return !nested || (at < end && *at == 'E') ? last : none;
}

/* "operator<" of "operator< <int>(int)", and "operator()" of "operator()(int) const". A conversion
 * and operator new are both "operator". */
static struct sprof42_name operator_name(struct sprof42_name name) {
    size_t end = strlen("operator");
    if (name.size >= end + 2 && name.text[end] == '(')
        end += 2;
    else
        while (end < name.size && name.text[end] && strchr("+-*/%^&|~!=<>[],", name.text[end]))
            end++;
    return up_to(name, name.text + end);
}

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '~' || c == '$';
}

/* The answer is the last word outside all brackets, other than a qualifier after the parameters. */
struct sprof42_name name_unqualified(struct sprof42_name name) {
    struct sprof42_name last = name;
    size_t depth = 0;
    bool after_parameters = false;
    for (size_t i = 0; i < name.size;) {
        char c = name.text[i];
        if (depth || !is_word_character(c)) {
            depth += c == '<' || c == '(' || c == '[' || c == '{';
            depth -= depth && (c == '>' || c == ')' || c == ']' || c == '}');
            if (!depth && (c == ')' || c == ':'))
                after_parameters = c == ')' && last.size < name.size;
            i++;
            continue;
        }
        size_t start = i;
        while (i < name.size && is_word_character(name.text[i]))
            i++;
        struct sprof42_name word = up_to(from(name, start), name.text + i);
        if (name_equal(word, sprof42_name_of("operator")))
            return operator_name(from(name, start));
        if (!after_parameters)
            last = word;
    }
    return last;
}

bool name_is_variant_of(struct sprof42_name a, struct sprof42_name b) {
    if (a.size != b.size || !name_is_mangled(a))
        return false;
    size_t at = 1;
    while (at < a.size && a.text[at] == b.text[at])
        at++;
    return at < a.size && (a.text[at - 1] == 'C' || a.text[at - 1] == 'D') &&
           isdigit((unsigned char)a.text[at]) && isdigit((unsigned char)b.text[at]) &&
           b.text[0] == '_' && name_equal(from(a, at + 1), from(b, at + 1));
}

bool name_is_variant(struct sprof42_name name, char digit) {
    const char forms[][4] = {{'C', digit, 'E'}, {'C', digit, 'I'}, {'D', digit, 'E'}};
    return name_is_mangled(name) &&
           (find(name, forms[0]) || find(name, forms[1]) || find(name, forms[2]));
}

/* The length of the hash that starts there, or 0. A legacy name ends in "17h", 16 digits and "E". A
 * v0 name has "Cs" and a hash before each crate, and "B" and an offset that depends on its size. */
static size_t rust_hash_size(struct sprof42_name name, size_t at) {
    enum {
        LEGACY_HASH = 20,
        LONGEST_CRATE_HASH = 13,
        LONGEST_OFFSET = 4,
    };
    const char *text = name.text + at;
    size_t left = name.size - at, size = 1, longest = 0;
    if (name.text[1] == 'Z')
        return left == LEGACY_HASH && memcmp(text, "17h", 3) == 0 ? left : 0;
    if (left > 1 && (*text == 'B' || memcmp(text, "Cs", 2) == 0))
        longest = *text == 'B' ? LONGEST_OFFSET : LONGEST_CRATE_HASH;
    while (size < left && size < longest && isalnum((unsigned char)text[size]))
        size++;
    return longest && size < left && text[size] == '_' ? size : 0;
}

uint64_t name_rust_key(struct sprof42_name name) {
    if (!name_is_mangled(name) && (name.size < 2 || memcmp(name.text, "_R", 2) != 0))
        return 0;
    uint64_t key = 0;
    bool has_hash = false;
    for (size_t at = 0; at < name.size; at++) {
        size_t skipped = rust_hash_size(name, at);
        key = hash_step(key, (unsigned char)name.text[at]);
        at += skipped;
        has_hash |= skipped > 0;
    }
    return has_hash ? key : 0;
}

struct sprof42_name path_base(struct sprof42_name path) {
    const char *slash = memrchr(path.text, '/', path.size);
    return slash ? from(path, (size_t)(slash - path.text) + 1) : path;
}
