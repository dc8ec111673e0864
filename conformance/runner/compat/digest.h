/* XXH64 digests. Records, baselines and approvals store them, so they never change. */
#ifndef RUNNER_COMPAT_DIGEST_H
#define RUNNER_COMPAT_DIGEST_H

#include "support/files.h"

/* 0 if `data` is NULL. */
uint64_t digest_of(struct input bytes);
uint64_t digest_of_text(const char *text);
/* The digest of two numbers in this order. */
uint64_t digest_chain(uint64_t first, uint64_t second);

#endif
