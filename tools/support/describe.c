#include "support/describe.h"

#include <inttypes.h>

void print_name(const struct printer *printer, uint32_t name) {
    struct sprof42_name found =
        printer->names ? printer->names[name] : sprof42_profile_name(printer->profile, name);
    if (!found.text) {
        fprintf(printer->stream, "%" PRIu64, found.md5);
    } else if (!printer->longest || found.size <= printer->longest) {
        escape_bytes(printer->stream, printer->style, found.text, found.size);
    } else {
        size_t half = printer->longest / 2;
        escape_bytes(printer->stream, printer->style, found.text, half);
        fputs("...", printer->stream);
        escape_bytes(printer->stream, printer->style, found.text + found.size - half, half);
    }
}

void print_key(const struct printer *printer, const struct sprof42_view *view,
               const struct sprof42_function *function) {
    size_t count = 0;
    const struct sprof42_frame *frames = NULL;
    if (function->context != SPROF42_NONE)
        frames = sprof42_profile_frames(printer->profile, function->context, &count);
    for (size_t i = 0; i + 1 < count; i++) {
        print_name(printer, frames[i].name);
        fputc(':', printer->stream);
        print_location(printer->stream, frames[i].location);
        fputs(" @ ", printer->stream);
    }
    print_name(printer, view->instances[function->instance].name);
}

void print_location(FILE *stream, struct sprof42_location location) {
    fprintf(stream, "%" PRIu32, location.line);
    if (location.discriminator)
        fprintf(stream, ".%" PRIu32, location.discriminator);
}

void print_words(FILE *stream, word_list words) {
    for (size_t i = 0; i < words.count; i++)
        fprintf(stream, "%s%s", i ? ", " : "", words.items[i]);
}

void json_words(struct json *json, const char *key, word_list words) {
    json_array(json, key);
    for (size_t i = 0; i < words.count; i++)
        json_text(json, NULL, words.items[i]);
    json_end_array(json);
}

word_list feature_names(uint32_t features) {
    word_list names = {0};
    for (uint32_t bit = 1; sprof42_feature_name(bit); bit <<= 1)
        if (features & bit)
            POOL_ADD(&command_pool, names, sprof42_feature_name(bit));
    return names;
}

void print_features(FILE *stream, uint32_t features) {
    print_words(stream, feature_names(features));
}

void json_format(struct json *json, const struct sprof42_info *info) {
    json_text(json, "format", sprof42_format_facts(info->format)->name);
    if (info->version)
        json_number(json, "version", info->version);
    else
        json_null(json, "version");
}

void json_location(struct json *json, struct sprof42_location location) {
    json_number(json, "line", location.line);
    json_number(json, "discriminator", location.discriminator);
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
