/* The changes made to a text profile: to its lines, numbers, names and indentation. */
#include "mutator/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct span {
    size_t from, to;
};

struct text {
    struct sprof42_mutator *m;
    const uint8_t *data;
    size_t size;
};

static size_t replace(struct text text, struct span old, const void *bytes, size_t size) {
    size_t total = text.size - (old.to - old.from) + size;
    if (total > text.m->max_bytes)
        return 0;
    memcpy(text.m->output, text.data, old.from);
    memcpy(text.m->output + old.from, bytes, size);
    memcpy(text.m->output + old.from + size, text.data + old.to, text.size - old.to);
    return total;
}

static bool in_line(uint8_t byte) {
    return byte != '\n';
}

static bool in_number(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

static bool in_name(uint8_t byte) {
    return byte > ' ' && !in_number(byte) && !strchr(":.[]@", byte);
}

/* A random run of such bytes; empty if none follows the place that was picked. */
static struct span pick_run(struct text text, bool (*belongs)(uint8_t)) {
    size_t at = pick(text.m, text.size);
    while (at < text.size && !belongs(text.data[at]))
        at++;
    struct span run = {at, at};
    while (run.from > 0 && belongs(text.data[run.from - 1]))
        run.from--;
    while (run.to < text.size && belongs(text.data[run.to]))
        run.to++;
    return run;
}

static size_t indentation(struct text text, size_t line) {
    size_t at = line;
    while (at < text.size && text.data[at] == ' ')
        at++;
    return at - line;
}

static size_t next_line(struct text text, size_t at) {
    while (at < text.size && text.data[at++] != '\n')
        continue;
    return at;
}

/* A line with the more deeply indented lines below it. */
static struct span pick_block(struct text text) {
    size_t from = pick_run(text, in_line).from, to = next_line(text, from);
    while (to < text.size && indentation(text, to) > indentation(text, from))
        to = next_line(text, to);
    return (struct span){from, to};
}

/* In a template, N stands for a name, L for a location, $ for a count and _ for the indentation. */
static size_t insert_template(struct text text, size_t at, const char *template, size_t indent) {
    static const char *const locations[] = {"0", "1", "2", "3", "1.1", "2.65536", "65535"};
    char *start = (char *)text.m->payload, *end = start;
    for (; *template; template ++) {
        if (*template == 'N')
            end +=
                sprintf(end, "%s", pick(text.m, 4) ? &"cba"[pick(text.m, 3)] : pick_name(text.m));
        else if (*template == 'L')
            end += sprintf(end, "%s", PICK(text.m, locations));
        else if (*template == '$')
            end += sprintf(end, "%" PRIu64, pick_number(text.m, 10));
        else if (*template == '_')
            end += sprintf(end, "%*s", (int)(indent % 1024), "");
        else
            *end++ = *template;
    }
    return replace(text, (struct span){at, at}, start, (size_t)(end - start));
}

static size_t add_line(struct text text) {
    static const char *const lines[] = {
        "N:$:$\n",
        "[N]:$:$\n",
        "[N:L @ N]:$:$\n",
        "[N:L @ N:L @ N]:$:$\n L: $\n",
        "_L: $\n",
        "_L: $ N:$ N:$\n",
        "_L: N:$\n",
        "_L: N:$\n_ L: N:$\n_  L: $\n",
        "_L: vtables N:$ \n",
        "_L: vtables N:$ N:$\n",
        "_!CFGChecksum: $\n",
        "_!Attributes: $\n",
        "_!Flat\n",
        "_# N\n",
    };
    size_t line = pick_run(text, in_line).from, indent = indentation(text, line) + pick(text.m, 2);
    return insert_template(text, next_line(text, line), PICK(text.m, lines), indent ? indent : 1);
}

static size_t change_word(struct text text, bool (*belongs)(uint8_t)) {
    struct span old = pick_run(text, belongs), other = pick_run(text, belongs);
    if (pick(text.m, 2))
        return replace(text, old, text.data + other.from, other.to - other.from);
    char number[24];
    snprintf(number, sizeof number, "%" PRIu64, pick_number(text.m, UINT64_MAX));
    const char *word = belongs == in_number ? number : pick_name(text.m);
    return replace(text, old, word, strlen(word));
}

size_t text_mutate(struct sprof42_mutator *m, const uint8_t *data, size_t size) {
    static const char *const endings[] = {" N:$", " N:$", " N:$", "\r", " ", "\n", "$"};
    struct text text = {m, data, size};
    struct span block = pick_block(text), line = pick_run(text, in_line);
    struct span start = {line.from, line.from};
    unsigned kind;
    do
        kind = (unsigned)pick(m, 10);
    while (m->allows && !m->allows(kind + ROLES + SHAPES));
    switch (kind) {
    case 0:
        return replace(text, block, "", 0);
    case 1:
        return replace(text, start, data + block.from, block.to - block.from);
    case 2:
        start.to += indentation(text, line.from) > 0;
        return replace(text, start, "  ", pick(m, 3));
    case 3:
        return insert_template(text, line.to, PICK(m, endings), 0);
    case 4:
    case 5:
        return change_word(text, in_number);
    case 6:
        return change_word(text, in_name);
    default:
        return add_line(text);
    }
}
