/* Harnesses that share a target with others, because each is too small to need a fuzzer's time. */
#ifndef FUZZ_PARTS_H
#define FUZZ_PARTS_H

#include "oracle/oracle.h"
#include "support/text.h"

void fuzz_lists(const char *bytes, size_t size);
void fuzz_runner_files(const char *bytes, size_t size);
void fuzz_escape(const char *bytes, size_t size);
void fuzz_dump(const uint8_t *data, size_t size);

#endif
