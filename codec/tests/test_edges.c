/* No result depends on the bytes beside an input or a block of memory. A sanitizer sees some such
 * reads, but not those within the spare capacity of an array. */
#include "transcript.h"

#include <sprof42_lookup.h>
#include <sys/mman.h>
#include <unistd.h>

static void mix(uint64_t *digest, uint64_t number) {
    *digest = *digest * 131 + number;
}

static bool digest_bytes(void *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        mix(digest, ((const uint8_t *)bytes)[i]);
    return true;
}

static void digest_finding(void *digest, const struct sprof42_finding *f) {
    mix(digest, f->offset + f->line + f->column + f->count);
    digest_bytes(digest, f->message, strlen(f->message));
}

/* ---- Inputs between two pages that cannot be read ---- */

static uint64_t text_outcome(struct sprof42_name text) {
    uint64_t digest = 0;
    struct sprof42_options own = SPROF42_OPTIONS_INIT;
    own.context = &digest;
    own.on_finding = digest_finding;
    mix(&digest, sprof42_check(text.text, text.size, &own, NULL));
    return digest;
}

static uint64_t name_outcome(struct sprof42_name name) {
    uint64_t digest = 0;
    mix(&digest, sprof42_lookup_origin(name).size);
    mix(&digest, sprof42_lookup_inlinee(name, false).size);
    for (enum sprof42_family family = SPROF42_LLVM; family <= SPROF42_GCC; family++) {
        mix(&digest, sprof42_lookup_name(sprof42_lookup_of(family, 0), name).size);
        mix(&digest, sprof42_lookup_finds(sprof42_lookup_of(family, 0), name));
    }
    return digest;
}

/* Each prefix must fare the same before the rest of the input, and at either end of a page. */
static void expect_no_stray_read(const char *hex, uint64_t (*outcome)(struct sprof42_name)) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pages != MAP_FAILED && !mprotect(pages + page, page, PROT_READ | PROT_WRITE), "mmap");
    struct blob whole = blob_hex(hex);
    for (size_t size = 0; size <= whole.size; size++) {
        uint64_t expected = outcome((struct sprof42_name){(const char *)whole.data, size, 0});
        char *places[] = {pages + page, pages + 2 * page - size};
        EACH (i, places)
            require(outcome((struct sprof42_name){memcpy(places[i], whole.data, size), size, 0}) ==
                        expected,
                    "%zu bytes of %s", size, hex);
    }
    free(whole.data);
    munmap(pages, 3 * page);
}

static void no_byte_outside_a_file_is_read(void **state) {
    (void)state;
    static const char *const files[] = {
        "'function_name:100:1' 0a ' 1.2: 30  target:1 a:: -b:+2 c:3 ' 0a ' 2:  "
        "-inlinee:12345678901234567' 0a '          -3: 1'",
        "'f:1:1' 0a ' 1: 1234567812345678 long_name_of_a_target:12345678 b:1' 0a ' 2: "
        "another_inlinee:1' 0a ' !CFGChecksum: 1234567890' 0a",
        "'f:1:1' 0a ' 1: vtables a:1  ' 0a ' !Attributes: ' 09 '1' 0d0a ' !Flat' 0a '   # a' 0a "
        "'1: 2' 0a efbbbf c2a0 0a 09",
        "'f:1:1' 0a ' 12345678: 1' 0a ' 1.12345678: 12345678' 0a '                  1: 1' 0a",
        "'[caller_name:1.2 @ other_caller:3 @ leaf_name]:1:1' 0a '[a @ b:]:1:1' 0a '[:1:1'",
        "0a '  ' 0d0a efbbbf ' 12:34' 0a",
        "':12:34'",
        "'123' 0a '1-2:3'",
        "':fe' 0a 'f' 0a '1' 0a '2'",
        "'v1' 0a 'f main'",
        "'!f' 0a '!!0'",
        "'f' 000000 'g' 000000",
        "000000 'f' 000000 'g'",
        "'adcg' 01000000 00000000 000000aa 03000000 01000000 01000000 'f' 000000 000000ac",
        RAW102_F "00 00 8080808080808001 00 00",
        EXT_MAGIC "67 0100000000000000",
    };
    EACH (i, files)
        expect_no_stray_read(files[i], text_outcome);
}

static void no_byte_outside_a_name_is_read(void **state) {
    (void)state;
    static const char *const names[] = {
        "'f.__uniq.1.part.2.llvm.3'", "'f.Frame.destroy.isra.0.cold'",
        "'.part.1..f.omp_outlined.cfi_jt'", "'f.__await_suspend_wrapper.split.1'"};
    EACH (i, names)
        expect_no_stray_read(names[i], name_outcome);
}

/* ---- Memory that comes filled, with a margin on each side ---- */

enum {
    MARGIN = 64
};

static void *reallocate_filled(void *filling, void *block, size_t old_size, size_t new_size) {
    uint8_t *old = block ? (uint8_t *)block - MARGIN : NULL, *fresh = NULL, margin[MARGIN];
    memset(margin, *(uint8_t *)filling, MARGIN);
    require(!old ||
                (!memcmp(old, margin, MARGIN) && !memcmp(old + MARGIN + old_size, margin, MARGIN)),
            "a write beside a block of %zu bytes", old_size);
    if (new_size > 0) {
        fresh = malloc(new_size + 2 * MARGIN);
        require(fresh, "out of memory");
        fresh = (uint8_t *)memset(fresh, *margin, new_size + 2 * MARGIN) + MARGIN;
        if (block)
            memcpy(fresh, block, old_size < new_size ? old_size : new_size);
    }
    free(old);
    return fresh;
}

static uint64_t outcome_with(uint8_t filling, struct blob file) {
    static const struct {
        const char *release;
        enum sprof42_format format;
        uint32_t flags;
    } targets[] = {{"llvm-22", SPROF42_TEXT, 0},
                   {"llvm-22", SPROF42_EXT103, SPROF42_ENCODE_MD5},
                   {"gcc-12", SPROF42_GCOV2, 0},
                   {"gcc-16", SPROF42_GCOV3, 0}};
    uint64_t digest = 0, count;
    struct sprof42_options own = SPROF42_OPTIONS_INIT;
    own.context = &digest;
    own.on_finding = digest_finding;
    own.reallocate = reallocate_filled;
    own.allocator = &filling;
    own.tolerance = SPROF42_LOSSY;
    own.consumer = consumer("llvm-22");
    struct sprof42_profile *p;
    struct sprof42_info info;
    struct blob input = blob_copy(file);
    mix(&digest, sprof42_decode(input.data, input.size, &own, &info, &p));
    for (size_t i = 0; i < input.size; i++) /* the profile must not point into its input */
        ((volatile uint8_t *)input.data)[i] = filling;
    free(input.data);
    mix(&digest, info.traits);
    if (!p)
        return digest;
    own.consumer = NULL;
    mix(&digest, sprof42_profile_cutoff_count(p, 1000001, &count));
    mix(&digest,
        sprof42_encode_to(p, info.format, SPROF42_ENCODE_PRESERVE, &own, digest_bytes, &digest));
    EACH (i, targets) {
        own.consumer = consumer(targets[i].release);
        mix(&digest,
            sprof42_encode_to(p, targets[i].format, targets[i].flags, &own, digest_bytes, &digest));
    }
    sprof42_profile_free(p);
    return digest;
}

static void expect_the_same_outcome(const struct vector *vector) {
    static const char *const formats[] = {"text/", "compact/", "ext103/", "gcov3/"};
    EACH (i, formats)
        if (strncmp(vector->id, formats[i], strlen(formats[i])) == 0)
            expect_number(vector->id, outcome_with(0xa5, vector->file),
                          outcome_with(0, vector->file));
}

static void what_fresh_memory_holds_changes_nothing(void **state) {
    (void)state;
    each_vector(4096, expect_the_same_outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(no_byte_outside_a_file_is_read),
        TEST(no_byte_outside_a_name_is_read),
        TEST(what_fresh_memory_holds_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
