/* The mutator for libFuzzer. Link the archive with -Wl,-u,LLVMFuzzerCustomMutator, and zlib.
 * SPROF42_MUTATOR_OFF in the environment leaves only libFuzzer's own mutations. */
#include "mutator/mutator.h"

#include <stdbool.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    static struct sprof42_mutator *mutator;
    static bool started;
    if (!started && !getenv("SPROF42_MUTATOR_OFF"))
        mutator = sprof42_mutator_new(LLVMFuzzerMutate);
    started = true;

    /* libFuzzer's own mutations keep a share: they break what the structure takes for granted, and
     * they know the operands of the reader's comparisons. Some of them are repaired. */
    unsigned choice = mutator ? seed / 16 % 8 : 0;
    size_t result = choice >= 3 ? sprof42_mutate(mutator, data, size, data, capacity, seed) : 0;
    if (result)
        return result;
    size = LLVMFuzzerMutate(data, size, capacity);
    result = choice == 2 ? sprof42_repair(mutator, data, size, data, capacity) : 0;
    return result ? result : size;
}
