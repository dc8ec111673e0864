#include "parts.h"

FILE *capture_start(struct capture *capture) {
    capture->stream = open_memstream(&capture->text, &capture->size);
    REQUIRE(capture->stream);
    return capture->stream;
}

void capture_end(struct capture *capture) {
    REQUIRE(fclose(capture->stream) == 0);
}
