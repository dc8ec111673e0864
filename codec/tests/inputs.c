/* The fixture's sources of bytes. */
#include "fixture.h"

void blob_add(struct blob *blob, const void *bytes, size_t size) {
    if (size == 0)
        return;
    uint8_t *grown = realloc(blob->data, blob->size + size);
    require(grown, "out of memory");
    memcpy(grown + blob->size, bytes, size);
    *blob = (struct blob){grown, blob->size + size};
}

void blob_print(struct blob *blob, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    require((size_t)size < sizeof text, "too long: %s", text);
    blob_add(blob, text, (size_t)size);
}

struct blob blob_copy(struct blob blob) {
    struct blob copy = {0};
    blob_add(&copy, blob.data, blob.size);
    return copy;
}

struct blob blob_text(const char *text) {
    struct blob blob = {0};
    blob_add(&blob, text, strlen(text));
    return blob;
}

struct blob blob_hex(const char *hex) {
    struct blob blob = {0};
    for (const char *at = hex; *at; at++) {
        if (*at == '\'') {
            size_t size = strcspn(at + 1, "'");
            blob_add(&blob, at + 1, size);
            at += size + 1;
        } else if (*at != ' ') {
            char digits[3] = {at[0], at[1]}, *end;
            uint8_t byte = (uint8_t)strtoul(digits, &end, 16);
            require(end == digits + 2, "not hexadecimal: %s", at);
            blob_add(&blob, &byte, 1);
            at++;
        }
    }
    return blob;
}

struct blob blob_read(const char *path) {
    struct blob blob = {0};
    char buffer[1 << 14];
    FILE *file = fopen(path, "rb");
    require(file, "cannot open %s: run the tests in the root of the source tree", path);
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) > 0;)
        blob_add(&blob, buffer, size);
    fclose(file);
    return blob;
}

void expect_bytes(const char *row, struct blob found, struct blob expected) {
    size_t at = 0;
    while (at < found.size && at < expected.size && found.data[at] == expected.data[at])
        at++;
    require(at == found.size && at == expected.size,
            "%s: %zu bytes, expected %zu; they differ from offset 0x%zx", row, found.size,
            expected.size, at);
    free(found.data);
    free(expected.data);
}

static void add_u64(struct blob *blob, uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8)
        blob_add(blob, &(uint8_t){(uint8_t)(value >> shift)}, 1);
}

struct blob blob_sections(const struct piece *pieces) {
    struct blob file = blob_hex(EXT_MAGIC "67"), payloads = {0};
    size_t count = 0;
    while (pieces[count].hex)
        count++;
    add_u64(&file, count);
    for (size_t i = 0; i < count; i++) {
        struct blob payload = blob_hex(pieces[i].hex);
        add_u64(&file, pieces[i].type);
        add_u64(&file, pieces[i].flags);
        add_u64(&file, 18 + 32 * count + payloads.size);
        add_u64(&file, payload.size);
        blob_add(&payloads, payload.data, payload.size);
        free(payload.data);
    }
    blob_add(&file, payloads.data, payloads.size);
    free(payloads.data);
    return file;
}

size_t each_vector(size_t max_size, void (*visit)(const struct vector *vector)) {
    char line[1024], id[256], verdict[32], name[256], path[512];
    size_t visited = 0;
    FILE *manifest = fopen("conformance/vectors/manifest.tsv", "r");
    require(manifest, "no manifest: run the tests in the root of the source tree");
    for (int number = 1; fgets(line, sizeof line, manifest); number++) {
        if (number <= 2) /* the suite's version, and the header */
            continue;
        require(sscanf(line, "%255s %*s %31s %*s %*s %255s", id, verdict, name) == 3, "%s", line);
        snprintf(path, sizeof path, "conformance/vectors/%s", name);
        struct vector vector = {id, verdict, blob_read(path)};
        if (vector.file.size <= max_size) {
            visit(&vector);
            visited++;
        }
        free(vector.file.data);
    }
    fclose(manifest);
    require(visited > 0, "no vector has at most %zu bytes", max_size);
    return visited;
}
