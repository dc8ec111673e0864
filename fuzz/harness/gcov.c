/* GCC's AutoFDO files: gcov704, gcov1, gcov2 and gcov3. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return oracle_reader(SPROF42_GCOV2, data, size);
}
