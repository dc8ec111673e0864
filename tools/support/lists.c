#include "support/lists.h"

#include <string.h>

static size_t span_size(struct span span) {
    return (size_t)(span.end - span.at);
}

/* Moves past the leading bytes that are in `set`, and returns how many there were. */
static size_t skip(struct span *span, const char *set) {
    const char *start = span->at;
    while (span->at < span->end && *span->at && strchr(set, *span->at))
        span->at++;
    return (size_t)(span->at - start);
}

static void cut_at(struct span *span, char c) {
    const char *found = memchr(span->at, c, span_size(*span));
    if (found)
        span->end = found;
}

/* Takes the next line that says something. False at the end, or with error->message set. */
static bool next_line(struct span *rest, struct span *line, struct parse_error *error) {
    while (line_take(rest, line, &error->place)) {
        if (span_size(*line) >= 3 && memcmp(line->at, "\xef\xbb\xbf", 3) == 0)
            line->at += 3;
        skip(line, " \t\r");
        if (memchr(line->at, '\0', span_size(*line)))
            return parse_fail(
                error, error->place,
                "found a NUL byte, as in UTF-16 or a binary file; expected UTF-8 text");
        if (memchr(line->at, '\r', span_size(*line)))
            return parse_fail(
                error, error->place,
                "found a carriage return within a line; expected LF or CRLF line ends");
        if (line->at < line->end && *line->at != '#')
            return true;
    }
    return false;
}

/* ---- Symbols ---- */

enum {
    SHORTEST_ADDRESS = 8,
    MOST_COLONS = 8,          /* in what -A puts before the columns */
    UNDERSCORED_BY_CHANCE = 2 /* global names, in a list that shows nothing else of its format */
};

static const char hex_digits[] = "0123456789abcdefABCDEF";

/* A line of nm's output, or with type 0 a plain name. */
struct listed {
    struct span name;
    char type;
};

static bool starts_with(struct span span, const char *prefix) {
    return span_size(span) >= strlen(prefix) && memcmp(span.at, prefix, strlen(prefix)) == 0;
}

static bool equals(struct span span, const char *text) {
    return span_size(span) == strlen(text) && starts_with(span, text);
}

static bool contains(struct span span, const char *text) {
    return memmem(span.at, span_size(span), text, strlen(text));
}

/* The usual form, "[ADDRESS [SIZE]] TYPE NAME". In bitcode, llvm-nm has dashes for an address. */
static bool take_bsd_columns(struct span line, struct listed *listed) {
    struct span rest = line;
    for (struct span ahead = rest;
         skip(&ahead, "0123456789abcdefABCDEF-") >= SHORTEST_ADDRESS && skip(&ahead, " \t");)
        rest = ahead;
    if (span_size(rest) < 3)
        return false;
    bool has_address = rest.at > line.at;
    char type = *rest.at++;
    if (!skip(&rest, " \t") || !(has_address || strchr("Uvw", type)))
        return false;
    cut_at(&rest, '\t'); /* a kernel module, or a source line */
    *listed = (struct listed){rest, type};
    return true;
}

/* The form of -P, "NAME TYPE [ADDRESS [SIZE]]". Only an undefined symbol has no address. */
static bool take_posix_columns(struct span line, struct listed *listed) {
    struct span name = line, rest = line;
    cut_at(&name, ' ');
    cut_at(&rest, '\t');
    if (name.end >= rest.end || contains(name, ":")) /* the latter is still a file's name */
        return false;
    rest.at = name.end;
    if (!skip(&rest, " ") || rest.at == rest.end)
        return false;
    char type = *rest.at++;
    bool has_address = skip(&rest, " ") && skip(&rest, hex_digits);
    if (has_address && skip(&rest, " "))
        skip(&rest, hex_digits);
    if (rest.at < rest.end || !(has_address || strchr("Uvw", type)))
        return false;
    *listed = (struct listed){name, type};
    return true;
}

/* With -A the columns follow "FILE:", "ARCHIVE:MEMBER:" or "ARCHIVE[MEMBER]:". */
static struct listed listed_on(struct span line) {
    struct listed listed = {.name = line};
    struct span rest = line;
    for (int colons = 0; colons <= MOST_COLONS && rest.at < rest.end; colons++) {
        if (take_bsd_columns(rest, &listed) || take_posix_columns(rest, &listed))
            break;
        const char *colon = memchr(rest.at, ':', span_size(rest));
        rest.at = colon ? colon + 1 : rest.end;
        skip(&rest, " ");
    }
    return listed;
}

/* An at sign starts the version of an ELF symbol, but is part of Microsoft's decorated names. */
static struct span without_version(struct span name) {
    struct span before = name;
    cut_at(&before, '@');
    if (before.end == name.end || *name.at == '?' || *name.at == '@')
        return name;
    struct span after = {before.end, name.end};
    skip(&after, "@");
    return skip(&after, "0123456789") && after.at == after.end ? name : before;
}

/* What the whole list shows. Mach-O and 32-bit COFF add an underscore to each name. */
struct list_signs {
    bool has_columns, underscore_added, underscore_not_added, looks_like_elf;
    size_t underscored;
};

static void note_signs(struct list_signs *signs, struct listed listed) {
    struct span name = listed.name;
    signs->has_columns |= listed.type != 0;
    signs->underscore_added |= listed.type == 't' && starts_with(name, "ltmp");
    if ((listed.type != 'T' && listed.type != 'U') || starts_with(name, "?") ||
        starts_with(name, "@") || equals(name, "dyld_stub_binder"))
        return;
    signs->underscored += starts_with(name, "_");
    signs->underscore_added |= starts_with(name, "__Z") || starts_with(name, "__RN") ||
                               starts_with(name, "__mh_") || equals(name, "_main");
    bool is_mangled = span_size(name) > 2 && (starts_with(name, "_Z") || starts_with(name, "_R")) &&
                      strchr("0123456789NLSTKZI", name.at[2]);
    signs->underscore_not_added |= !starts_with(name, "_");
    /* A C function may be called _Z1 or _init in Mach-O too, so these yield to the signs above. */
    if (is_mangled || equals(name, "_start") || equals(name, "_init") || equals(name, "_fini"))
        signs->looks_like_elf = true;
}

static bool read_signs(struct span rest, struct list_signs *signs, struct parse_error *error) {
    for (struct span line; next_line(&rest, &line, error);) {
        if (starts_with(line, "Symbols from ") || contains(line, "(__TEXT,__text)"))
            return parse_fail(error, error->place,
                              "found the System V or Darwin form of nm's output; expected the "
                              "usual form, or that of -P");
        note_signs(signs, listed_on(line));
    }
    return !*error->message;
}

bool symbol_list_parse(const char *bytes, size_t size,
                       void (*on_symbol)(void *context, struct sprof42_name name), void *context,
                       struct parse_error *error) {
    struct span rest = {bytes, bytes + size}, line;
    struct list_signs signs = {0};
    *error = (struct parse_error){0};
    if (!read_signs(rest, &signs, error))
        return false;
    bool drops_underscore = !signs.underscore_not_added &&
                            (signs.underscore_added ||
                             (signs.underscored > UNDERSCORED_BY_CHANCE && !signs.looks_like_elf));
    bool any = false;
    while (next_line(&rest, &line, error)) {
        struct listed listed = listed_on(line);
        struct span name = listed.name;
        if (listed.type) {
            name = without_version(name);
            bool is_label =
                starts_with(name, ".text") || (drops_underscore && starts_with(name, "ltmp"));
            if (!strchr("TtWi", listed.type) || is_label)
                continue;
            name.at += drops_underscore && starts_with(name, "_");
        } else if (signs.has_columns && name.end[-1] == ':') {
            continue; /* the heading of a file or of an archive's member */
        }
        if (name.at < name.end)
            on_symbol(context, (struct sprof42_name){.text = name.at, .size = span_size(name)});
        any |= name.at < name.end;
    }
    return any || parse_fail(error, 0,
                             "it lists no function; expected a name on each line, or what nm "
                             "prints for a binary that is not stripped");
}

/* ---- Renamed functions ---- */

static struct sprof42_name take_word(struct span *line) {
    struct span word = *line;
    cut_at(&word, ' ');
    cut_at(&word, '\t');
    line->at = word.end;
    skip(line, " \t");
    return (struct sprof42_name){.text = word.at, .size = span_size(word)};
}

bool rename_list_parse(const char *bytes, size_t size,
                       bool (*on_pair)(void *context, struct sprof42_name old,
                                       struct sprof42_name new),
                       void *context, struct parse_error *error) {
    static const char *const clang_kinds[] = {"name", "type", "encoding", NULL};
    struct span rest = {bytes, bytes + size}, line;
    *error = (struct parse_error){0};
    while (next_line(&rest, &line, error)) {
        struct sprof42_name old = take_word(&line);
        struct sprof42_name new = take_word(&line);
        if (span_size(line) && name_index(clang_kinds, old.text, old.size) >= 0)
            return parse_fail(error, error->place,
                              "found a line of clang's remapping file, which only a demangler can "
                              "apply; expected two whole linkage names, the old and the new");
        if (span_size(line) || !new.size)
            return parse_fail(
                error, error->place,
                "found %s; expected an old and a new linkage name, with a blank between",
                new.size ? "more than two words" : "one word");
        if (!on_pair(context, old, new))
            return parse_fail(error, error->place,
                              "an earlier line gives this name another new name; expected one");
    }
    return !*error->message;
}

/* ---- Inputs to merge ---- */

const char *weighted_path_parse(const char *bytes, size_t size, struct weighted_path *out) {
    struct span rest = {bytes, bytes + size};
    *out = (struct weighted_path){.weight = 1, .path = bytes, .size = size};
    size_t digits = skip(&rest, "0123456789");
    skip(&rest, " \t");
    if (!digits || rest.at == rest.end || *rest.at++ != ',')
        return NULL;
    skip(&rest, " \t");
    *out = (struct weighted_path){.path = rest.at, .size = span_size(rest)};
    for (size_t i = 0; i < digits; i++)
        if (__builtin_mul_overflow(out->weight, 10, &out->weight) ||
            __builtin_add_overflow(out->weight, bytes[i] - '0', &out->weight))
            return "the weight does not fit 64 bits";
    if (!out->weight)
        return "found weight 0; expected at least 1";
    return out->size ? NULL : "expected a path after the weight";
}

bool input_list_parse(const char *bytes, size_t size,
                      void (*on_input)(void *context, struct weighted_path input), void *context,
                      struct parse_error *error) {
    struct span rest = {bytes, bytes + size}, line;
    *error = (struct parse_error){0};
    while (next_line(&rest, &line, error)) {
        struct weighted_path input;
        const char *fault = weighted_path_parse(line.at, span_size(line), &input);
        if (fault)
            return parse_fail(error, error->place, "%s", fault);
        on_input(context, input);
    }
    return !*error->message;
}
