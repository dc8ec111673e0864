/* The part of llvm-profdata that the tests use, on top of LLVM 23's own reader and writers.
 *
 * usage: profdata_23 show -sample [-show-prof-sym-list | -show-sec-info-only] FILE
 *        profdata_23 merge -sample (-text | -extbinary) [LLVM_OPTION] FILE -o OUT
 *
 * conda-forge has libLLVM 23.1.3, but neither its headers nor llvm-profdata. So the library's C++
 * functions are declared here by their symbols, as the x86-64 ABI passes their arguments. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct string_ref {
    const char *text;
    size_t size;
};

struct error_code {
    int value;
    const void *category;
};

/* ErrorOr<std::unique_ptr<T>>. */
struct made {
    void *object, *category;
    bool failed : 1; /* the other bits of its byte stay uninitialised */
};

struct reader;

struct reader_methods {
    void *destructors[2], *read_header;
    struct error_code (*read)(struct reader *reader);
    void *collect_functions;
    void (*take_symbols)(void **symbols, struct reader *reader);
};

struct reader {
    const struct reader_methods *methods;
    char profiles[];
};

struct writer;

struct writer_methods {
    void (*destroy)(struct writer *writer);
    void *destroy_and_free, *write_function;
    struct error_code (*write)(struct writer *writer, const void *profiles);
};

struct writer {
    const struct writer_methods *methods;
};

enum {
    FORMAT_TEXT = 1,
    FORMAT_EXTENSIBLE = 4,
    FS_PASS_LAST = 4
};

#define SYMBOL(name) __asm__("_ZN4llvm" name)

void *LLVMContextCreate(void);
void LLVMParseCommandLineOptions(int argc, const char *const *argv, const char *overview);
void *standard_output(void) SYMBOL("4outsEv");
void real_file_system(void **out) SYMBOL("3vfs17getRealFileSystemEv");
void reader_create(struct made *out, struct string_ref path, void *context, void *file_system,
                   int fs_pass, struct string_ref remapping)
    SYMBOL("10sampleprof19SampleProfileReader6createENS_9StringRefERNS_11LLVMContextERNS_3vfs10File"
           "SystemENS0_19FSDiscriminatorPassES2_");
void reader_dump(struct reader *reader, void *stream)
    SYMBOL("10sampleprof19SampleProfileReader4dumpERNS_11raw_ostreamE");
bool reader_dump_sections(struct reader *reader, void *stream)
    SYMBOL("10sampleprof32SampleProfileReaderExtBinaryBase15dumpSectionInfoERNS_11raw_ostreamE");
void writer_create(struct made *out, struct string_ref path, int format)
    SYMBOL("10sampleprof19SampleProfileWriter6createENS_9StringRefENS0_19SampleProfileFormatE");
void symbols_dump(const void *symbols, void *stream) __asm__(
    "_ZNK4llvm10sampleprof17ProfileSymbolList4dumpERNS_11raw_ostreamE");

static void require(bool condition, const char *failure) {
    if (!condition) {
        fprintf(stderr, "profdata_23: %s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static struct string_ref string_ref(const char *text) {
    return (struct string_ref){text, strlen(text)};
}

static struct reader *open_reader(const char *path) {
    void *file_system;
    struct made made;
    real_file_system(&file_system);
    reader_create(&made, string_ref(path), LLVMContextCreate(), file_system, FS_PASS_LAST,
                  string_ref(""));
    require(!made.failed, "the reader refuses the header");
    return made.object;
}

static void read_functions(struct reader *reader) {
    require(reader->methods->read(reader).value == 0, "the reader refuses the file");
}

static void show(const char *option, const char *path) {
    struct reader *reader = open_reader(path);
    if (strcmp(option, "-show-sec-info-only") == 0) {
        reader_dump_sections(reader, standard_output());
        return;
    }
    read_functions(reader);
    reader_dump(reader, standard_output());
    void *symbols = NULL;
    if (strcmp(option, "-show-prof-sym-list") == 0)
        reader->methods->take_symbols(&symbols, reader);
    if (symbols)
        symbols_dump(symbols, standard_output());
}

static void merge(const char *format, const char *path, const char *out) {
    struct reader *reader = open_reader(path);
    struct made made;
    read_functions(reader);
    writer_create(&made, string_ref(out),
                  strcmp(format, "-text") == 0 ? FORMAT_TEXT : FORMAT_EXTENSIBLE);
    require(!made.failed, "the writer cannot be made");
    struct writer *writer = made.object;
    require(writer->methods->write(writer, reader->profiles).value == 0, "the writer fails");
    writer->methods->destroy(writer);
}

int main(int argc, char **argv) {
    if (argc >= 4 && strcmp(argv[1], "show") == 0) {
        show(argv[3], argv[argc - 1]);
        return EXIT_SUCCESS;
    }
    require((argc == 7 || argc == 8) && strcmp(argv[1], "merge") == 0, "expected show or merge");
    if (argc == 8)
        LLVMParseCommandLineOptions(2, (const char *[]){argv[0], argv[4]}, "");
    merge(argv[3], argv[argc - 3], argv[argc - 1]);
    return EXIT_SUCCESS;
}
