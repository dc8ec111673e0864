/* Files in the text format, and whatever else has no magic. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return oracle_reader(SPROF42_TEXT, data, size);
}
