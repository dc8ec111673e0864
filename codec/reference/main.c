/* raw102 IN OUT: checks a profile of version 102 and writes its canonical form. */
#include "raw102.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int trouble(const char *path) {
    int status = errno == ENOMEM ? RAW102_NO_VERDICT : 2;
    perror(path);
    return status;
}

static bool read_all(FILE *in, uint8_t **data, size_t *size) {
    while (!feof(in) && !ferror(in)) {
        size_t room = 2 * *size + 4096;
        uint8_t *grown = realloc(*data, room);
        if (!grown)
            return false;
        *data = grown;
        *size += fread(grown + *size, 1, room - *size, in);
    }
    return !ferror(in);
}

static int save(const struct raw102_profile *profile, const char *path) {
    FILE *out = fopen(path, "wb");
    if (!out)
        return trouble(path);
    raw102_write(profile, out);
    bool failed = ferror(out);
    return fclose(out) != 0 || failed ? trouble(path) : 0;
}

/* A good profile in text or in GCC's format must not be called faulty. */
static bool may_be_text_or_gcc(const uint8_t *data, size_t size) {
    bool gcc = size >= 4 && (memcmp(data, "adcg", 4) == 0 || memcmp(data, "gcda", 4) == 0);
    return gcc || (memchr(data, ':', size) && !memchr(data, 0, size));
}

static int rewrite(const uint8_t *data, size_t size, const char *in, const char *out) {
    struct raw102_profile profile;
    struct raw102_result result = raw102_read(data, size, &profile);
    if (result.status == RAW102_NONCONFORMING && result.offset == 0 &&
        may_be_text_or_gcc(data, size))
        result =
            (struct raw102_result){RAW102_NO_VERDICT, "FILE-VERSION", 0,
                                   "this may be text or GCC's format, which are not read here"};
    if (result.status != RAW102_OK) {
        fprintf(stderr, "%s:0x%zx: %s [%s]\n", in, result.offset, result.message,
                result.rule ? result.rule : "no verdict");
        return (int)result.status;
    }
    int status = save(&profile, out);
    raw102_free(&profile);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: raw102 IN OUT    (writes the canonical form of a version 102 profile)\n"
              "exit status: 0 done, 1 does not conform, 2 usage or file error, 3 no verdict\n",
              stderr);
        return 2;
    }
    FILE *in = fopen(argv[1], "rb");
    if (!in)
        return trouble(argv[1]);
    if (fseek(in, RAW102_MAX_INPUT, SEEK_SET) == 0 && getc(in) != EOF) {
        fprintf(stderr, "%s:0x0: more than 4 GiB [LIMIT-INPUT]\n", argv[1]);
        fclose(in);
        return RAW102_NO_VERDICT;
    }
    rewind(in);
    uint8_t *data = NULL;
    size_t size = 0;
    int status =
        read_all(in, &data, &size) ? rewrite(data, size, argv[1], argv[2]) : trouble(argv[1]);
    free(data);
    fclose(in);
    return status;
}
