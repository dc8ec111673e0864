/* What msan_zlib.c does for zlib, for the other libraries of the codec. */
#include <md5.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __msan_check_mem_is_initialized(const volatile void *bytes, size_t size);
void __msan_unpoison(const volatile void *bytes, size_t size);
void __real_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size);
void __wrap_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size);
void __real_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state);
void __wrap_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state);
typedef size_t compress_call(void *compressor, const void *in, size_t size, void *out, size_t room);
compress_call __real_libdeflate_zlib_compress, __wrap_libdeflate_zlib_compress;

void __wrap_MD5Update(MD5_CTX *state, const uint8_t *bytes, size_t size) {
    __msan_check_mem_is_initialized(bytes, size);
    __real_MD5Update(state, bytes, size);
}

void __wrap_MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state) {
    __real_MD5Final(digest, state);
    __msan_unpoison(digest, MD5_DIGEST_LENGTH);
}

size_t __wrap_libdeflate_zlib_compress(void *compressor, const void *in, size_t size, void *out,
                                       size_t room) {
    __msan_check_mem_is_initialized(in, size);
    size_t written = __real_libdeflate_zlib_compress(compressor, in, size, out, room);
    __msan_unpoison(out, written);
    return written;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
