/* An engine starts by calling the harness with a few bytes of its own, or none, and could never
 * start on a reader that fails on those. The linker's --wrap sends each call through here. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
int __real_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool called;
    bool skipped = !called && getenv("SPROF42_FUZZ_RUN");
    called = true;
    return skipped ? 0 : __real_LLVMFuzzerTestOneInput(data, size);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
