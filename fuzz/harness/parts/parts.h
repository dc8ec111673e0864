/* Harnesses that share a target with others, because each is too small to need a fuzzer's time. */
#ifndef FUZZ_PARTS_H
#define FUZZ_PARTS_H

#include "oracle/oracle.h"

#include <stdio.h>

void fuzz_lists(const char *bytes, size_t size);
void fuzz_runner_files(const char *bytes, size_t size);
void fuzz_escape(const char *bytes, size_t size);
void fuzz_dump(const uint8_t *data, size_t size);

/* What is written to `stream`, in memory. */
struct capture {
    FILE *stream;
    char *text; /* terminated; for free() */
    size_t size;
};

FILE *capture_start(struct capture *capture);
void capture_end(struct capture *capture);

#endif
