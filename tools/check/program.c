#include "check/program.h"

#include "support/exit.h"
#include "support/load.h"

#include <ctype.h>
#include <stdlib.h>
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

bool name_looks_demangled(struct sprof42_name name) {
    return find(name, "::") || find(name, "(") || find(name, "<");
}

bool name_has_uniq(struct sprof42_name name) {
    return find(name, uniq);
}

struct sprof42_name name_stem(struct sprof42_name name) {
    return up_to(name, find(name, "."));
}

struct sprof42_name name_identifier(struct sprof42_name name) {
    struct sprof42_name last = {.text = ""};
    if (name.size < 3 || memcmp(name.text, "_Z", 2) != 0)
        return last;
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
    return last;
}

static void append(struct program *program, struct program_entry entry) {
    if (program->count == program->capacity) {
        program->capacity = 2 * program->capacity + 256;
        program->entries =
            must_have(reallocarray(program->entries, program->capacity, sizeof entry));
    }
    program->entries[program->count++] = entry;
}

static void add(struct program *program, enum program_key key, struct sprof42_name part,
                struct sprof42_name whole) {
    struct program_entry entry = {.md5 = sprof42_name_md5(part), .key = key};
    if (key == KEY_WITHOUT_UNIQ || key == KEY_SOURCE_NAME)
        entry.symbol = must_have(strndup(whole.text, whole.size));
    append(program, entry);
}

static bool is_clone(struct sprof42_name name) {
    static const char *const suffixes[] = {".llvm.",      ".part.",     ".cold",        ".isra.",
                                           ".constprop.", ".lto_priv.", ".specialized."};
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
        if (find(name, suffixes[i]))
            return true;
    return false;
}

/* foo.cold and foo.llvm.7 are made from foo, and get its samples. */
void program_add_function(void *program, struct sprof42_name name) {
    struct program *to = program;
    struct sprof42_name stem = name_stem(name);
    const char *suffix = find(name, uniq);
    if (suffix) {
        const char *number = suffix + strlen(uniq);
        size_t rest = (size_t)(name.text + name.size - number);
        add(to, KEY_WITH_UNIQ, up_to(name, memchr(number, '.', rest)), name);
    }
    if (stem.size)
        add(to, suffix ? KEY_WITHOUT_UNIQ : KEY_FUNCTION, stem, name);
    if (stem.size < name.size)
        add(to, suffix || is_clone(name) ? KEY_CLONE : KEY_FUNCTION, name, name);
    struct sprof42_name identifier = name_identifier(name);
    if (identifier.size)
        add(to, KEY_SOURCE_NAME, identifier, name);
}

void program_add_unmangled(struct program *program, struct sprof42_name identifier) {
    add(program, KEY_UNMANGLED, identifier, identifier);
}

void program_add_descriptor(struct program *program, uint64_t md5, uint64_t checksum) {
    append(program,
           (struct program_entry){.md5 = md5, .key = KEY_DESCRIPTOR, .checksum = checksum});
    program->has_descriptors = true;
}

static int compare_entries(const void *left, const void *right) {
    const struct program_entry *a = left, *b = right;
    if (a->md5 != b->md5)
        return a->md5 < b->md5 ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->symbol && b->symbol)
        return strcmp(a->symbol, b->symbol);
    return (a->checksum > b->checksum) - (a->checksum < b->checksum);
}

void program_sort(struct program *program) {
    if (program->count)
        qsort(program->entries, program->count, sizeof *program->entries, compare_entries);
}

/* The first entry with that MD5 and key whose checksum is not lower, or NULL. */
static const struct program_entry *lower_bound(const struct program *program,
                                               struct program_entry wanted) {
    size_t low = 0, high = program->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_entries(&program->entries[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == program->count)
        return NULL;
    const struct program_entry *found = &program->entries[low];
    return found->md5 == wanted.md5 && found->key == wanted.key ? found : NULL;
}

const struct program_entry *program_find(const struct program *program, enum program_key key,
                                         uint64_t md5) {
    return lower_bound(program, (struct program_entry){.md5 = md5, .key = key});
}

bool program_has_checksum(const struct program *program, uint64_t md5, uint64_t checksum) {
    const struct program_entry *found = lower_bound(
        program, (struct program_entry){.md5 = md5, .key = KEY_DESCRIPTOR, .checksum = checksum});
    return found && found->checksum == checksum;
}

void program_add_listed(void *program, struct sprof42_name name) {
    ((struct program *)program)->demangled_names |= name_looks_demangled(name);
    program_add_function(program, name);
}

int program_read_list(struct program *program, const char *path) {
    int status = symbol_list_load(path, program_add_listed, program);
    if (!status && !program->count)
        status = complain(EXIT_TROUBLE,
                          "%s lists no function; expected a name on each line, or "
                          "what nm prints for a binary that is not stripped",
                          path);
    program_sort(program);
    return status;
}

void program_free(struct program *program) {
    for (size_t i = 0; i < program->count; i++)
        free(program->entries[i].symbol);
    free(program->entries);
}
