#include "runner/compat/digest.h"

#include <endian.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_of(struct input bytes) {
    return bytes.data ? XXH64(bytes.data, bytes.size, 0) : 0;
}

uint64_t digest_of_text(const char *text) {
    return digest_of((struct input){.data = text, .size = strlen(text)});
}

uint64_t digest_chain(uint64_t first, uint64_t second) {
    uint64_t bytes = htole64(second);
    return XXH64(&bytes, sizeof bytes, first);
}
