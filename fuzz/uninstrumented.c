/* MemorySanitizer cannot see what the system's zlib and libmd write, and would take their results
 * for uninitialised. The linker's --wrap sends each call through here, which checks the bytes that
 * go in and vouches for those that come out. */
#include <md5.h>
#include <zlib.h>

/* The linker and the sanitizer prescribe these names.
 * NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __msan_check_mem_is_initialized(const volatile void *bytes, size_t size);
void __msan_unpoison(const volatile void *bytes, size_t size);
int __real_inflate(z_stream *stream, int flush);
int __wrap_inflate(z_stream *stream, int flush);
int __real_deflate(z_stream *stream, int flush);
int __wrap_deflate(z_stream *stream, int flush);
void __real_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size);
void __wrap_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size);
void __real_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state);
void __wrap_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state);

static int run_stream(int (*step)(z_stream *, int), z_stream *stream, int flush) {
    __msan_check_mem_is_initialized(stream->next_in, stream->avail_in);
    Bytef *start = stream->next_out;
    int status = step(stream, flush);
    __msan_unpoison(start, (size_t)(stream->next_out - start));
    return status;
}

int __wrap_inflate(z_stream *stream, int flush) {
    return run_stream(__real_inflate, stream, flush);
}

int __wrap_deflate(z_stream *stream, int flush) {
    return run_stream(__real_deflate, stream, flush);
}

void __wrap_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size) {
    __msan_check_mem_is_initialized(bytes, size);
    __real_MD5Update(state, bytes, size);
}

void __wrap_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state) {
    __real_MD5Final(digest, state);
    __msan_unpoison(digest, MD5_DIGEST_LENGTH);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
