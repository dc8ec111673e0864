/* Two threads work on their own profiles, from the same input bytes. ThreadSanitizer watches this
 * in ci/sanitize; without it, the results must still be those of one thread. */
#include "model.h"

#include <pthread.h>

static struct blob inputs[4096];
static size_t input_count;

static bool digest_bytes(void *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)digest = *(uint64_t *)digest * 131 + ((const uint8_t *)bytes)[i];
    return true;
}

static void digest_message(void *digest, const struct sprof42_finding *finding) {
    digest_bytes(digest, finding->message, strlen(finding->message));
}

static void digest_status(uint64_t *digest, enum sprof42_status status) {
    digest_bytes(digest, &status, sizeof status);
}

static void exercise(const struct sprof42_options *own, struct sprof42_profile *p, size_t turn) {
    static const enum sprof42_format formats[] = {SPROF42_TEXT, SPROF42_RAW102, SPROF42_RAW103,
                                                  SPROF42_GCOV2, SPROF42_EXT103};
    enum sprof42_format format = formats[turn % COUNT(formats)];
    uint32_t flags = format == SPROF42_EXT103 ? SPROF42_ENCODE_MD5 | SPROF42_ENCODE_COMPRESS : 0;
    struct sprof42_builder *builder = sprof42_builder_new(own);
    struct sprof42_profile *built;
    uint64_t *digest = own->context, differences;
    model_build(builder, (struct recipe){turn, SPROF42_TOTALS, 2}, 1, NULL);
    if (sprof42_builder_finish(builder, &built) != SPROF42_OK)
        abort(); /* cmocka cannot fail a test from another thread */
    digest_status(digest, sprof42_diff(p, built, 0, own, NULL, &differences));
    digest_bytes(digest, &differences, sizeof differences);
    digest_status(digest, sprof42_encode_to(p, format, flags, own, digest_bytes, digest));
    digest_status(digest, sprof42_merge(built, p, 2, own));
    sprof42_profile_free(built);
}

static void *work(void *digest) {
    struct sprof42_options own = SPROF42_OPTIONS_INIT;
    own.context = digest;
    own.on_finding = digest_message;
    own.tolerance = SPROF42_LOSSY;
    for (size_t i = 0; i < input_count; i++) {
        struct sprof42_profile *p;
        digest_status(digest, sprof42_check(inputs[i].data, inputs[i].size, &own, NULL));
        if (sprof42_decode(inputs[i].data, inputs[i].size, &own, NULL, &p) == SPROF42_OK)
            exercise(&own, p, i);
        sprof42_profile_free(p);
    }
    return NULL;
}

static void keep_input(const struct vector *vector) {
    require(input_count < COUNT(inputs), "too many vectors");
    blob_add(&inputs[input_count++], vector->file.data, vector->file.size);
}

static void two_threads_agree_with_one(void **state) {
    (void)state;
    uint64_t alone = 0, digests[2] = {0};
    pthread_t threads[2];
    each_vector(4096, keep_input);
    /* The threads go first, so that they meet anything that is set up on first use. */
    EACH (i, threads)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &digests[i]), 0);
    EACH (i, threads)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    work(&alone);
    expect_number("first thread", digests[0], alone);
    expect_number("second thread", digests[1], alone);
    for (size_t i = 0; i < input_count; i++)
        free(inputs[i].data);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(two_threads_agree_with_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
