/* MemorySanitizer cannot see what the system's zlib writes, and would take its results for
 * uninitialised. The linker's --wrap sends each call through here, which checks the bytes that go
 * in and vouches for those that come out. This file is not instrumented. */
#include <string.h>
#include <zlib.h>

/* The linker and the sanitizer prescribe these names.
 * NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
void __msan_unpoison(const volatile void *bytes, size_t size);
int __real_inflate(z_stream *stream, int flush);
int __wrap_inflate(z_stream *stream, int flush);
int __real_deflate(z_stream *stream, int flush);
int __wrap_deflate(z_stream *stream, int flush);
int __wrap_uncompress2(Bytef *out, uLongf *out_size, const Bytef *in, uLong *in_size);
int __real_uncompress2(Bytef *out, uLongf *out_size, const Bytef *in, uLong *in_size);
int __wrap_uncompress(Bytef *out, uLongf *out_size, const Bytef *in, uLong in_size);

/* The sanitizer checks the arguments of memcmp, but libFuzzer lets it do so only while the harness
 * runs. So the mutator's calls, whose bytes the sanitizer knows nothing of, are not checked. */
static void check(const void *bytes, size_t size) {
    int (*volatile compare)(const void *, const void *, size_t) = memcmp;
    compare(bytes, bytes, size);
}

static int run_stream(int (*step)(z_stream *, int), z_stream *stream, int flush) {
    check(stream->next_in, stream->avail_in);
    Bytef *start = stream->next_out;
    int status = step(stream, flush);
    __msan_unpoison(start, (size_t)(stream->next_out - start));
    __msan_unpoison(stream, sizeof *stream);
    return status;
}

int __wrap_inflate(z_stream *stream, int flush) {
    return run_stream(__real_inflate, stream, flush);
}

int __wrap_deflate(z_stream *stream, int flush) {
    return run_stream(__real_deflate, stream, flush);
}

int __wrap_uncompress2(Bytef *out, uLongf *out_size, const Bytef *in, uLong *in_size) {
    check(in, *in_size);
    int status = __real_uncompress2(out, out_size, in, in_size);
    __msan_unpoison(out, *out_size);
    return status;
}

int __wrap_uncompress(Bytef *out, uLongf *out_size, const Bytef *in, uLong in_size) {
    return __wrap_uncompress2(out, out_size, in, &in_size);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
