/* Every parser outside the codec, and the escaping writer. Each of them gets every input. */
#include "parts/parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_lists((const char *)data, size);
    fuzz_runner_files((const char *)data, size);
    fuzz_escape((const char *)data, size);
    return 0;
}
