/* The C program that the fit check is tried on: it draws a picture, and writes and reads it as PNG and JPEG with
 * the stb libraries. An argument selects a second workload. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum {
    SIDE = 128,
    CHANNELS = 3,
};

struct file {
    unsigned char bytes[1 << 18];
    int size;
};

static void append(void *context, void *bytes, int size) {
    struct file *file = context;
    memcpy(file->bytes + file->size, bytes, (size_t)size);
    file->size += size;
}

static int read_back(struct file *file) {
    int width = 0, height, channels;
    free(stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, 4));
    file->size = 0;
    return width;
}

__attribute__((noinline)) int run(int second) {
    static unsigned char picture[SIDE * SIDE * CHANNELS];
    static struct file file;
    for (int i = 0; i < SIDE * SIDE * CHANNELS; i++)
        picture[i] = (unsigned char)(second ? i % 97 * (i / 700) : i / 5 ^ i / 300);
    int sum = 0;
    stbi_write_png_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, 0);
    sum += read_back(&file);
    for (int quality = 35; quality < 100; quality += 30) {
        stbi_write_jpg_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, quality);
        sum += read_back(&file);
    }
    return sum != 4 * SIDE;
}

/* No recording has the call of main, and GCC 12 may drop the counts of a function without one. */
int main(int argc, char **argv) {
    (void)argv;
    return run(argc > 1) ? 2 : 0;
}
