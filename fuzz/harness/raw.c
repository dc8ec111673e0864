/* Raw binary files: raw101 to raw104. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return oracle_reader(SPROF42_RAW103, data, size);
}
