/* Extensible binary files: ext103 and ext104. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return oracle_reader(SPROF42_EXT103, data, size);
}
