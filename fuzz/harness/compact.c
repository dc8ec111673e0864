/* Files in the compact format, with and without the offset table. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return oracle_reader(SPROF42_COMPACT, data, size);
}
