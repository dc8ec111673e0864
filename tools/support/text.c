#include "support/text.h"

#include <stdarg.h>

FILE *text_open(struct text_buffer *buffer) {
    buffer->stream = must_have(open_memstream(&buffer->text, &buffer->size));
    return buffer->stream;
}

char *text_close(struct text_buffer *buffer) {
    bool failed = ferror(buffer->stream);
    failed |= fclose(buffer->stream) != 0;
    char *text = must_have(failed ? NULL : buffer->text);
    text[buffer->size] = '\0'; /* as libc has done, but unseen by MemorySanitizer */
    return text;
}

char *text_keep(struct text_buffer *buffer) {
    char *text = text_close(buffer), *kept = pool_text(&command_pool, text, buffer->size);
    free(text);
    return kept;
}

char *must_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(size < 0 ? NULL : text);
}
