#include "runner/process/words.h"

#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SPACES " \t\r\n"

/* A name in braces is taken for a slip, unless a `$` makes it a variable of the subject's shell. */
static bool find_placeholders(struct words *words, const char *word, struct parse_error *error) {
    for (const char *at = word; (at = strchr(at, '{')); at++) {
        size_t size = strspn(at + 1, LETTERS "_");
        if (!strncmp(at, "{in}", 4))
            words->has_in = true;
        else if (!strncmp(at, "{out}", 5))
            words->has_out = true;
        else if (size && at[size + 1] == '}' && (at == word || at[-1] != '$'))
            return parse_fail(error, 0, "found the placeholder {%.*s}, expected {in} or {out}",
                              size < 40 ? (int)size : 40, at + 1);
    }
    return true;
}

static bool is_shell_operator(const char *word, size_t size) {
    static const char *const operators[] = {"|", "||", "&", "&&", NULL};
    return name_index(operators, word, size) >= 0 || *word == '<' || *word == '>' ||
           !strncmp(word, "2>", 2);
}

/* Unquotes the word at *from to *to, which never gets ahead of it, and advances both. */
static bool take_word(char **from, char **to, struct parse_error *error) {
    char *in = *from, *out = *to, quote = 0;
    for (; *in && (quote || !strchr(SPACES, *in)); in++) {
        if (*in == quote)
            quote = 0;
        else if (!quote && (*in == '\'' || *in == '"'))
            quote = *in;
        else if (*in == '\\' && in[1] && (!quote || (quote == '"' && strchr("\"\\$`", in[1]))))
            *out++ = *++in;
        else
            *out++ = *in;
    }
    *from = *in ? in + 1 : in;
    *out = '\0';
    *to = out + 1;
    return !quote ||
           parse_fail(error, 0, "found the end of the command, expected a closing %c", quote);
}

bool words_parse(const char *bytes, size_t size, struct words *words, struct parse_error *error) {
    *words = (struct words){0};
    struct lines copy;
    bool copied = lines_open(&copy, bytes, size, error);
    words->text = copy.text;
    if (!copied)
        return false;
    words->list = calloc(size / 2 + 2, sizeof *words->list);
    if (!words->list)
        return parse_fail(error, 0, "out of memory");
    for (char *from = words->text, *to = from; *(from += strspn(from, SPACES));) {
        if (!strncmp(from, "\\\n", 2)) {
            from += 2;
            continue;
        }
        if (is_shell_operator(from, strcspn(from, SPACES)))
            return parse_fail(error, 0,
                              "found \"%.20s\", but no shell runs the command; write it as "
                              "sh -c 'tool <\"$0\" >\"$1\"' {in} {out}",
                              from);
        char *word = words->list[words->count++] = to;
        if (!take_word(&from, &to, error) || !find_placeholders(words, word, error))
            return false;
    }
    return words->count || parse_fail(error, 0, "the command is empty");
}

void words_free(struct words *words) {
    free(words->text);
    free(words->list);
}

char *words_fill(const struct words *words, size_t index, const char *in, const char *out) {
    char *word;
    size_t size;
    FILE *stream = must_have(open_memstream(&word, &size));
    for (const char *at = words->list[index]; *at;) {
        const char *path = !strncmp(at, "{in}", 4) ? in : !strncmp(at, "{out}", 5) ? out : NULL;
        if (path) {
            fputs(path, stream);
            at = strchr(at, '}') + 1;
        } else {
            fputc(*at++, stream);
        }
    }
    fclose(stream);
    return must_have(word);
}

void words_print(FILE *stream, const struct words *words, const char *in, const char *out) {
    for (size_t i = 0; i < words->count; i++) {
        char *word = words_fill(words, i, in, out);
        fputs(i ? " " : "", stream);
        shell_quote(stream, word);
        free(word);
    }
}

/* Whether a report would show the word as it is. A backslash is the one byte that doubles. */
static bool is_printable(const char *word) {
    size_t size = strlen(word), backslashes = 0;
    for (size_t i = 0; i < size; i++)
        backslashes += word[i] == '\\';
    char *shown = must_allocate(4 * size + 8, 1);
    bool same = strlen(sprof42_escape(word, size, shown, 4 * size + 8)) == size + backslashes;
    free(shown);
    return same;
}

void shell_quote(FILE *stream, const char *word) {
    if (*word && !word[strspn(word, LETTERS "0123456789_-+=/.,:@%")]) {
        fputs(word, stream);
        return;
    }
    bool printable = is_printable(word);
    fputs(printable ? "'" : "$'", stream);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (printable && *at == '\'')
            fputs("'\\''", stream);
        else if (!printable && (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\'))
            fprintf(stream, "\\%03o", *at);
        else
            fputc(*at, stream);
    }
    fputc('\'', stream);
}
