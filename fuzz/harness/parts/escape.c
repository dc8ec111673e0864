/* Whatever bytes a name has, they come out as inert text. */
#include "support/escape.h"
#include "parts.h"

#include <stdlib.h>
#include <string.h>

void fuzz_escape(const char *bytes, size_t size) {
    static const struct {
        enum escape_style style;
        const char *never;
    } styles[] = {
        {ESCAPE_TERMINAL, ""},          {ESCAPE_JSON, ""},
        {ESCAPE_XML, "<>\""},           {ESCAPE_GITHUB, ""},
        {ESCAPE_GITHUB_PROPERTY, ":,"},
    };
    size = size < 64 ? size : 64;
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        struct text_buffer out;
        escape_bytes(text_open(&out), styles[i].style, bytes, size);
        text_close(&out);
        REQUIRE(strlen(out.text) == out.size && !strpbrk(out.text, styles[i].never));
        for (char *at = out.text; *at; at++) {
            if (styles[i].style == ESCAPE_XML && *at == '\n')
                *at = ' ';
            if (styles[i].style == ESCAPE_JSON) {
                REQUIRE(*at != '"' && (*at != '\\' || (at[1] && strchr("\"\\/bfnrtu", at[1]))));
                at += *at == '\\';
            }
        }
        REQUIRE(oracle_printable(out.text));
        free(out.text);
    }

    size_t capacity = 8 + size / 2;
    char *shortened = malloc(capacity);
    REQUIRE(shortened && oracle_printable(sprof42_escape(bytes, size, shortened, capacity)));
    free(shortened);
}
