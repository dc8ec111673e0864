#include "ext_file.h"

#include "transcript.h"

#include <ctype.h>
#include <zlib.h>

struct placing {
    const char *table, *bytes;
    uint64_t offsets[128], sizes[128]; /* by letter */
};

void blob_uleb(struct blob *blob, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        blob_add(blob, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
    blob_add(blob, &(uint8_t){(uint8_t)value}, 1);
}

static void blob_u64(struct blob *blob, uint64_t value) {
    uint8_t bytes[8];
    EACH (i, bytes)
        bytes[i] = (uint8_t)(value >> 8 * i);
    blob_add(blob, bytes, sizeof bytes);
}

struct blob blob_packed(struct blob content, int level) {
    struct blob section = {0};
    uLongf size = compressBound(content.size);
    uint8_t *stream = malloc(size);
    require(stream && compress2(stream, &size, content.data, content.size, level) == Z_OK, "zlib");
    blob_uleb(&section, content.size);
    blob_uleb(&section, size);
    blob_add(&section, stream, size);
    free(stream);
    free(content.data);
    return section;
}

static struct ext_section section_of(const struct ext_file *file, char letter) {
    struct ext_section section = {letter, 0, NULL};
    EACH (i, file->with)
        if (file->with[i].letter == letter)
            section = file->with[i];
    if (!section.hex)
        section.hex = letter == 's'   ? SUMMARY_OF("01")
                      : letter == 'n' ? "01 'f' 00"
                      : letter == 'b' ? BODY_OF("00")
                      : letter == 'o' ? "01 00 00"
                      : letter == 'c' ? "00"
                                      : "";
    return section;
}

static uint64_t type_of(char letter) {
    static const char letters[] = "?snyomc";
    const char *found = strchr(letters, tolower(letter));
    return (uint64_t)(isdigit(letter) ? letter - '0' : found ? found - letters : 32);
}

static struct blob content_of(struct ext_section section) {
    if (*section.hex == '=')
        return blob_hex(section.hex + 1);
    struct blob content = blob_hex(section.hex);
    return section.flags & 1 && content.size > 0 ? blob_packed(content, 0) : content;
}

static struct blob assemble(const struct ext_file *file, struct placing *p) {
    struct blob out = blob_hex(EXT_MAGIC "67"), contents = {0};
    *p = (struct placing){.table = file->table ? file->table : "sncobym",
                          .bytes = file->bytes ? file->bytes : "sncbyom"};
    for (const char *at = p->bytes; *at; at++) {
        struct blob content = *at == 'b' && file->bodies.size > 0
                                  ? blob_copy(file->bodies)
                                  : content_of(section_of(file, *at));
        p->offsets[(int)*at] = 18 + 32 * strlen(p->table) + contents.size;
        p->sizes[(int)*at] = content.size;
        blob_add(&contents, content.data, content.size);
        free(content.data);
    }
    blob_u64(&out, strlen(p->table));
    for (const char *at = p->table; *at; at++) {
        bool misstated = *at == file->misstated.letter;
        blob_u64(&out, type_of(*at));
        blob_u64(&out, section_of(file, *at).flags);
        blob_u64(&out, p->offsets[(int)*at] + (uint64_t)(misstated * file->misstated.offset));
        blob_u64(&out, p->sizes[(int)*at] + (uint64_t)(misstated * file->misstated.size));
    }
    blob_add(&out, contents.data, contents.size);
    free(contents.data);
    return out;
}

struct blob ext_bytes(const struct ext_file *file) {
    struct placing placing;
    return assemble(file, &placing);
}

static void name_place(const struct placing *p, struct sighting *s) {
    static const char *const fields[] = {"type", "flags", "offset", "size"};
    const struct sprof42_finding *f = &s->finding;
    char place[32] = "", count[24] = "";
    uint64_t in_table = f->offset - 18;
    if (f->place == SPROF42_PLACE_INFLATED)
        snprintf(place, sizeof place, "%c/%" PRIu64, p->table[f->section], f->offset);
    else if (f->place != SPROF42_PLACE_OFFSET)
        return;
    else if (in_table < 32 * strlen(p->table) && in_table % 8 == 0)
        snprintf(place, sizeof place, "%c.%s", p->table[in_table / 32], fields[in_table / 8 % 4]);
    for (const char *at = p->bytes; *at && !*place; at++)
        if (f->offset - p->offsets[(int)*at] < p->sizes[(int)*at])
            snprintf(place, sizeof place, "%c+%" PRIu64, *at, f->offset - p->offsets[(int)*at]);
    if (f->count != 1)
        snprintf(count, sizeof count, "*%" PRIu64, f->count);
    if (*place)
        snprintf(s->label, sizeof s->label, "%s@%s%s", f->rule->id, place, count);
}

enum sprof42_status ext_check(const struct ext_file *file) {
    struct placing placing;
    enum sprof42_status verdict = check_twice(assemble(file, &placing));
    for (size_t i = 0; i < seen_count; i++)
        name_place(&placing, &seen[i]);
    return verdict;
}
