/* The mutator for AFL++, loaded through AFL_CUSTOM_MUTATOR_LIBRARY. AFL++ runs it as a stage of
 * its own beside its plain mutations. */
#include "mutator/mutator.h"

#include <stdlib.h>

struct stage {
    struct sprof42_mutator *mutator;
    uint64_t seed;
    uint8_t out[SPROF42_MUTATOR_MAX_SIZE];
};

struct stage *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(struct stage *stage);
size_t afl_custom_fuzz(struct stage *stage, uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t capacity);

void afl_custom_deinit(struct stage *stage) {
    sprof42_mutator_free(stage->mutator);
    free(stage);
}

struct stage *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    struct stage *stage = malloc(sizeof *stage);
    if (!stage)
        return NULL;
    stage->seed = (uint64_t)seed << 32;
    stage->mutator = sprof42_mutator_new(NULL);
    if (stage->mutator)
        return stage;
    afl_custom_deinit(stage);
    return NULL;
}

/* A result of 0 tells AFL++ to go on without running anything. */
size_t afl_custom_fuzz(struct stage *stage, uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t capacity) {
    (void)other;
    (void)other_size;
    capacity = capacity < sizeof stage->out ? capacity : sizeof stage->out;
    *out = stage->out;
    size = sprof42_mutate(stage->mutator, data, size, *out, capacity, stage->seed++);
    /* AFL++ does not stack a custom mutator's changes. */
    for (uint64_t more = stage->seed % 4; size && more; more--) {
        size_t next =
            sprof42_mutate(stage->mutator, *out, size, *out, capacity, ~stage->seed * more);
        size = next ? next : size;
    }
    return size;
}
