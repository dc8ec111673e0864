/* The one escaping writer. Any bytes may go in; what comes out is inert text in that setting.
 * A byte of an ill-formed or invisible character always becomes the four characters \xNN.
 * Nor does any text come out in a form that a CI service takes for a command in its log. */
#ifndef SUPPORT_ESCAPE_H
#define SUPPORT_ESCAPE_H

#include <stdio.h>

enum escape_style {
    ESCAPE_TERMINAL,        /* one line: control characters become \xNN */
    ESCAPE_LINES,           /* the same, but line feeds stay */
    ESCAPE_JSON,            /* the inside of a string */
    ESCAPE_XML,             /* text or a quoted attribute, in XML or HTML */
    ESCAPE_GITHUB,          /* the message of a workflow command */
    ESCAPE_GITHUB_PROPERTY, /* a property of one */
};

void escape_bytes(FILE *stream, enum escape_style style, const char *bytes, size_t size);
void escape_string(FILE *stream, enum escape_style style, const char *string);

#endif
