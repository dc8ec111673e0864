/* Brings the mutator into a libFuzzer program that is already built, through LD_PRELOAD. Such a
 * program looks for a custom mutator in its libraries, but does not export its own mutations. So
 * SPROF42_FUZZ_MUTATE gives their address, as the program's symbol table has it. */
#include <link.h>
#include <stdint.h>
#include <stdlib.h>

typedef size_t byte_mutator(uint8_t *data, size_t size, size_t capacity);
byte_mutator LLVMFuzzerMutate;

/* The first object is the program. */
static int add_load_address(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    *(uintptr_t *)address += object->dlpi_addr;
    return 1;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity) {
    static uintptr_t address;
    if (!address) {
        const char *setting = getenv("SPROF42_FUZZ_MUTATE");
        if (!setting)
            abort();
        address = (uintptr_t)strtoull(setting, NULL, 16);
        dl_iterate_phdr(add_load_address, &address);
    }
    return ((byte_mutator *)address)(data, size, capacity); /* NOLINT(performance-no-int-to-ptr) */
}
