/* Lists many files in one process, which is far cheaper than running `dump` for each. On standard
 * input each file follows its size as a uint32_t. On standard output a NUL ends each listing. */
#include "support/exit.h"
#include "support/listing/listing.h"

#include <stdlib.h>

int main(void) {
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.max_depth = 1000000; /* some vectors need these */
    options.max_name = 2 << 20;
    bool listed = true;
    for (uint32_t size; listed && fread(&size, sizeof size, 1, stdin) == 1;) {
        void *data = must_allocate(size, 1);
        listed = fread(data, 1, size, stdin) == size && listing_write(stdout, data, size, &options);
        putchar('\0');
        free(data);
    }
    return !listed;
}
