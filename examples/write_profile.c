/* Writes a small profile to standard output, as a producer would. Also valid C++. */
#include <sprof42.h>

#include <stdio.h>

static void print_finding(void *context, const struct sprof42_finding *finding) {
    (void)context;
    fprintf(stderr, "%s: %s [%s]\n", finding->function, finding->message, finding->rule->id);
}

static bool write_bytes(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, (FILE *)file) == size;
}

int main(void) {
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.on_finding = print_finding;
    const struct sprof42_location entry = {1, 0}, call = {2, 0}, loop = {4, 2};

    struct sprof42_builder *builder = sprof42_builder_new(&options);
    sprof42_builder_function(builder, sprof42_name_of("main"), /*total=*/1000, /*head=*/1);
    sprof42_builder_record(builder, entry, 1);
    sprof42_builder_record(builder, call, 99);
    sprof42_builder_target(builder, sprof42_name_of("_Z5parsev"), 99);
    sprof42_builder_enter(builder, loop, sprof42_name_of("_Z4stepi"), /*total=*/900);
    sprof42_builder_record(builder, entry, 900);
    sprof42_builder_leave(builder);

    struct sprof42_profile *profile;
    enum sprof42_status status = sprof42_builder_finish(builder, &profile);
    if (status == SPROF42_OK)
        status = sprof42_encode_to(profile, SPROF42_EXT103, 0, &options, write_bytes, stdout);
    sprof42_profile_free(profile);
    if (status == SPROF42_OK && fflush(stdout) != 0)
        status = SPROF42_WRITE_FAILED;
    if (status != SPROF42_OK)
        fprintf(stderr, "%s\n", sprof42_status_text(status));
    return status != SPROF42_OK;
}
