#include "runner/process/words.h"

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
        else if (!strncmp(at, "{samples}", 9))
            words->has_samples = true;
        else if (!strncmp(at, "{binary}", 8))
            words->has_binary = true;
        else if (size && at[size + 1] == '}' && (at == word || at[-1] != '$'))
            return parse_fail(error, 0,
                              "found the placeholder {%.*s}, expected {in} or {out}, or for a "
                              "producer {binary} or {samples}",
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
        else if (*in == '\\' && in[1] == '\n' && quote != '\'')
            in++;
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
    if (!scoped_lines(&copy, bytes, size, error))
        return false;
    words->list = pool_allocate(scope, size / 2 + 2, sizeof *words->list);
    for (char *from = copy.text, *to = from; *(from += strspn(from, SPACES));) {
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

char *words_fill(const struct words *words, size_t index, const char *in, const char *out) {
    struct text_buffer word;
    FILE *stream = text_open(&word);
    for (const char *at = words->list[index]; *at;) {
        const char *path = !strncmp(at, "{in}", 4) || !strncmp(at, "{samples}", 9) ? in
                           : !strncmp(at, "{out}", 5)                              ? out
                           : !strncmp(at, "{binary}", 8)                           ? words->binary
                                                                                   : NULL;
        if (path) {
            fputs(path, stream);
            at = strchr(at, '}') + 1;
        } else {
            fputc(*at++, stream);
        }
    }
    return scoped_text(&word);
}

const char *words_line(const struct words *words, const char *in, const char *out) {
    struct text_buffer line;
    FILE *stream = text_open(&line);
    for (size_t i = 0; i < words->count; i++)
        fprintf(stream, "%s%s", i ? " " : "", shell_quoted(words_fill(words, i, in, out)));
    return scoped_text(&line);
}

const char *shell_quoted(const char *word) {
    if (*word && !word[strspn(word, LETTERS "0123456789_-+=/.,:@%")])
        return word;
    struct text_buffer text;
    FILE *stream = text_open(&text);
    bool printable = !word[sprof42_printable_prefix(word, strlen(word))];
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
    return scoped_text(&text);
}
