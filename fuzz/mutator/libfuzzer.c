/* The mutator for libFuzzer. Link the archive with -Wl,-u,LLVMFuzzerCustomMutator, and zlib.
 * SPROF42_MUTATOR_OFF in the environment leaves only libFuzzer's own mutations. */
#include "mutator/mutator.h"
#include "runtime/restart.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

/* Each copy of the process starts with the random state of the one that stands by. */
static void skip_random_numbers(void) {
    static uint8_t scratch[16];
    for (int i = 0; i < 100; i++)
        LLVMFuzzerMutate(scratch, sizeof scratch / 2, sizeof scratch);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    static struct sprof42_mutator *mutator;
    static bool started;
    if (!started && !getenv("SPROF42_MUTATOR_OFF"))
        mutator = sprof42_mutator_new(LLVMFuzzerMutate);
    if (!started && mutator)
        sprof42_mutator_ask(mutator, sprof42_affords);
    started = true;
    if (sprof42_stands_by(&seed)) {
        skip_random_numbers();
        return size;
    }
    size = sprof42_afford_input(data, size);

    /* libFuzzer's own mutations keep a share: they break what the structure takes for granted, and
     * they know the operands of the reader's comparisons. Some of them are repaired. */
    unsigned choice = mutator ? seed / 16 % 8 : 0;
    bool structured =
        mutator && (choice >= 3 || !sprof42_affords(SPROF42_CHANGE_KINDS - 1 - choice / 2));
    size_t result = structured ? sprof42_mutate(mutator, data, size, data, capacity, seed) : 0;
    if (result)
        return result;
    size = LLVMFuzzerMutate(data, size, capacity);
    result = choice == 2 ? sprof42_repair(mutator, data, size, data, capacity) : 0;
    return result ? result : size;
}
