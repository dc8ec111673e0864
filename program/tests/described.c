/* `sprof42 check` with programs that are described in words, so that no compiler is needed.
 * Each line of the input is a command line, with tabs between its words. The value of --binary is
 * the description, which described.py explains. After each report comes a form feed and the status.
 */
#include "program/read/reading.h"
#include "support/commands.h"
#include "support/programs.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

static uint32_t flag_named(const char *name) {
    static const struct {
        const char *name;
        uint32_t flag;
    } flags[] = {
        {"symbol", NAME_SYMBOL},
        {"unmangled", NAME_UNMANGLED},
        {"aliased", NAME_ALIASED},
        {"lines", BODY_LINES},
        {"start", BODY_START},
        {"discriminators", BODY_DISCRIMINATORS},
        {"packed", BODY_PACKED_PROBES},
        {"zero", BODY_LINE_ZERO},
        {"unmangled-callee", BODY_UNMANGLED_CALLEE},
        {"calls", BODY_CALL_SITES},
        {"undeclared", BODY_NOT_DECLARED_INLINE},
    };
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
        if (strcmp(name, flags[i].name) == 0)
            return flags[i].flag;
    abort();
}

static uint32_t take_number(char **text) {
    return (uint32_t)strtoul(*text, text, 10);
}

static void add_site(struct program *program, uint32_t index, const char *set, char *text) {
    struct site site = {.line = (uint16_t)take_number(&text), .callee = SPROF42_NONE};
    if (*text == '.') {
        text++;
        site.discriminator = take_number(&text);
    }
    site.kind = *text == ':' ? SITE_INLINED : *text ? SITE_CALL : SITE_CODE;
    if (*text && text[1] != '?') {
        site.callee = program_entry(program, sprof42_name_of(text + 1));
        program->functions.items[site.callee].flags |= site.kind == SITE_CALL ? NAME_CALLED : 0;
    }
    struct function *function = &program->functions.items[index];
    program->has_probes |= *set == 'p';
    sites_add(&program->pool,
              *set == 'p'   ? &function->probes
              : *set == 'i' ? &function->inner_lines
                            : &function->lines,
              site);
}

static void add_definition(struct pool *pool, struct function *function, char *text) {
    struct definition definition = {.start = take_number(&text), .unit = 1, .file = "src/a.c"};
    if (*text++ == ',') {
        definition.unit = take_number(&text);
        if (*text++ == ',')
            definition.file = *text == '?' ? NULL : pool_text(pool, text, strlen(text));
    }
    definition.in_main_file = definition.file && strstr(definition.file, ".c");
    POOL_ADD(pool, function->definitions, definition);
}

static void add_setting(struct program *program, uint32_t index, const char *key, char *value) {
    struct function *function = &program->functions.items[index];
    if (strcmp(key, "llvm") == 0 || strcmp(key, "gcc") == 0) {
        function->compiler.family = *key == 'g' ? SPROF42_GCC : SPROF42_LLVM;
        function->compiler.major = take_number(&value);
    } else if (strcmp(key, "short") == 0) {
        function->short_name = pool_text(&program->pool, value, strlen(value));
    } else if (strcmp(key, "alias") == 0) {
        function->alias_of =
            key_table_find(&program->by_md5, sprof42_name_md5(sprof42_name_of(value)));
    } else if (strcmp(key, "rows") == 0) {
        program->clang_rows = take_number(&value);
    } else {
        abort();
    }
}

static void add_word(struct program *program, uint32_t index, char *word) {
    struct function *function = &program->functions.items[index];
    char *value = strchr(word, '=');
    if (value) {
        *value = '\0';
        add_setting(program, index, word, value + 1);
    } else if (*word == '+') {
        function->flags |= flag_named(word + 1);
    } else if (*word == '-') {
        function->flags &= ~flag_named(word + 1);
    } else if (*word == '@') {
        add_definition(&program->pool, function, word + 1);
    } else if (*word == '#') {
        POOL_ADD(&program->pool, function->checksums, strtoull(word + 1, NULL, 10));
        program->has_descriptors = true;
    } else if (strcmp(word, "!stripped") == 0) {
        program->stripped = true;
    } else if (strcmp(word, "!fs") == 0) {
        function->compiler.flow_sensitive = true;
    } else if (*word == '!') {
        program_lacks(program, strcmp(word, "!unreadable") == 0, "it is %s", word + 1);
    } else {
        add_site(program, index, word, word + strspn(word, "pi"));
    }
}

/* Takes the place of the command's own. */
int program_load(struct program **out, const struct program_sources *sources) {
    struct program *program = *out = calloc(1, sizeof **out);
    if (!program)
        abort();
    program->is_elf = true;
    program->unit_count = 2;
    const char *description = sources->binaries.items[0];
    char *rest = pool_text(&program->pool, description, strlen(description));
    for (char *words; (words = strsep(&rest, ";"));) {
        uint32_t index = program_define(program, sprof42_name_of(strsep(&words, " ")));
        while (words)
            add_word(program, index, strsep(&words, " "));
        const struct function *function = &program->functions.items[index];
        if (function->flags & BODY_LINES) {
            program->has_lines = true;
            program->has_discriminators |=
                function->compiler.family == SPROF42_LLVM && function->flags & BODY_DISCRIMINATORS;
        }
    }
    program_finish(program);
    return 0;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        char *words[32] = {0}, *rest = line;
        int count = 0;
        line[strcspn(line, "\n")] = '\0';
        while (rest && count + 1 < (int)ARRAY_SIZE(words))
            words[count++] = strsep(&rest, "\t");
        optind = 0;
        printf("\f%d\n", command_check(count, words));
        fflush(stdout);
    }
    free(line);
    return 0;
}
