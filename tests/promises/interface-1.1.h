/* The declarations of release 1.1.0, which test_interface.py holds the header to. Never edit it. */
const char *sprof42_version(void);

enum sprof42_status {
    SPROF42_OK,
    SPROF42_MALFORMED,
    SPROF42_INVALID,
    SPROF42_UNSUPPORTED,
    SPROF42_LIMIT,
    SPROF42_NO_MEMORY,
    SPROF42_REFUSED,
    SPROF42_WRITE_FAILED,
    SPROF42_MISUSE,
};

const char *sprof42_status_text(enum sprof42_status status);

enum sprof42_format {
    SPROF42_FORMAT_UNKNOWN,
    SPROF42_TEXT,
    SPROF42_RAW101,
    SPROF42_RAW102,
    SPROF42_RAW103,
    SPROF42_COMPACT,
    SPROF42_EXT103,
    SPROF42_GCOV704,
    SPROF42_GCOV1,
    SPROF42_GCOV2,
    SPROF42_EXT104,
    SPROF42_GCOV3,
    SPROF42_RAW104,
};

enum sprof42_format_family {
    SPROF42_FAMILY_NONE,
    SPROF42_FAMILY_TEXT,
    SPROF42_FAMILY_RAW,
    SPROF42_FAMILY_COMPACT,
    SPROF42_FAMILY_EXT,
    SPROF42_FAMILY_GCC,
};

enum sprof42_feature {
    SPROF42_CONTEXTS = 1 << 0,
    SPROF42_PROBES = 1 << 1,
    SPROF42_ATTRIBUTES = 1 << 2,
    SPROF42_VTABLES = 1 << 3,
    SPROF42_SYMBOLS = 1 << 4,
    SPROF42_HASHED = 1 << 5,
    SPROF42_FS = 1 << 6,
    SPROF42_PARTIAL = 1 << 7,
    SPROF42_PREINLINED = 1 << 8,
    SPROF42_TOTALS = 1 << 9,
    SPROF42_WIDE_DISCRIMINATORS = 1 << 10,
    SPROF42_FILES = 1 << 11,
    SPROF42_TIMESTAMPS = 1 << 12,
};

struct sprof42_format_facts {
    const char *name;
    const char *title;
    uint32_t features;
    bool writable;
};

const struct sprof42_format_facts *sprof42_format_facts(enum sprof42_format format);

enum sprof42_format sprof42_format_find(const char *name);

enum sprof42_format_family sprof42_format_family_of(enum sprof42_format format);

const char *sprof42_feature_name(uint32_t feature);

enum sprof42_section_type {
    SPROF42_SECTION_SUMMARY = 1,
    SPROF42_SECTION_NAMES = 2,
    SPROF42_SECTION_SYMBOLS = 3,
    SPROF42_SECTION_OFFSETS = 4,
    SPROF42_SECTION_METADATA = 5,
    SPROF42_SECTION_CONTEXTS = 6,
    SPROF42_SECTION_BODIES = 32,
};

const char *sprof42_section_name(uint64_t type);

const char *sprof42_section_flag_name(uint64_t type, uint64_t flag);

enum sprof42_class {
    SPROF42_CLASS_MALFORMED,
    SPROF42_CLASS_INVALID,
    SPROF42_CLASS_SUSPICIOUS,
    SPROF42_CLASS_NONCANONICAL,
    SPROF42_CLASS_INFORMATIVE,
    SPROF42_CLASS_PORTABILITY,
    SPROF42_CLASS_UNSUPPORTED,
    SPROF42_CLASS_LOSS,
    SPROF42_CLASS_GATE,
};

struct sprof42_rule {
    const char *id;
    enum sprof42_class rule_class;

    bool repairable;
    uint32_t formats;
    const char *statement, *reason, *fix;
};

const struct sprof42_rule *sprof42_rule_at(size_t index);
const struct sprof42_rule *sprof42_rule_find(const char *id);

const char *sprof42_class_name(enum sprof42_class rule_class);

enum sprof42_place {
    SPROF42_PLACE_NONE,
    SPROF42_PLACE_LINE,
    SPROF42_PLACE_OFFSET,
    SPROF42_PLACE_INFLATED,
};

struct sprof42_finding {
    const struct sprof42_rule *rule;
    const char *message;
    const char *function;
    enum sprof42_place place;
    uint64_t offset, line, column;
    uint32_t section;
    uint64_t count;
};

char *sprof42_escape(const char *bytes, size_t size, char *out, size_t capacity);

size_t sprof42_printable_prefix(const char *bytes, size_t size);

enum sprof42_family {
    SPROF42_LLVM,
    SPROF42_GCC,
};

struct sprof42_consumer {
    const char *name;
    enum sprof42_family family;
    unsigned major, minor;
};

const struct sprof42_consumer *sprof42_consumer_at(size_t index);

enum sprof42_status sprof42_consumer_find(const char *name, const struct sprof42_consumer **out);

enum sprof42_format sprof42_consumer_format(const struct sprof42_consumer *consumer);

struct sprof42_name {
    const char *text;
    size_t size;
    uint64_t md5;
};

struct sprof42_name sprof42_name_of(const char *string);
uint64_t sprof42_name_md5(struct sprof42_name name);

bool sprof42_name_looks_demangled(struct sprof42_name name);

enum sprof42_coding {
    SPROF42_CODING_ULEB,
    SPROF42_CODING_U32,
    SPROF42_CODING_U64,
    SPROF42_CODING_STRING,
    SPROF42_CODING_BYTES,
    SPROF42_CODING_ZLIB,
};

struct sprof42_field {
    const char *name;
    enum sprof42_coding coding;
    uint32_t section;
    bool in_inflated;
    uint64_t offset, size, value;
    const uint8_t *bytes, *inflated;
    uint32_t depth;
    const struct sprof42_name *meaning;
};

enum sprof42_tolerance {
    SPROF42_EXACT,
    SPROF42_REPAIR,
    SPROF42_LOSSY,
};

struct sprof42_options {
    size_t struct_size;
    void *context;
    void (*on_finding)(void *context, const struct sprof42_finding *finding);
    void (*on_field)(void *context, const struct sprof42_field *field);
    void (*on_progress)(void *context, uint64_t done, uint64_t total);

    void *(*reallocate)(void *allocator, void *block, size_t old_size, size_t new_size);
    void *allocator;
    enum sprof42_tolerance tolerance;
    const struct sprof42_consumer *consumer;
    uint64_t max_input;

    uint64_t max_inflated;
    uint32_t max_depth;
    uint32_t max_name;
    uint64_t max_repeats;
    uint64_t hash_seed;
};

struct sprof42_info {
    enum sprof42_status verdict;
    enum sprof42_format format;
    uint64_t version;
    uint32_t features;
    uint64_t functions, inlinees, records, targets, names, symbols;
    uint64_t samples;
    uint32_t depth;
    uint64_t traits;
};

struct sprof42_profile;

enum sprof42_status sprof42_check(const void *data, size_t size,
                                  const struct sprof42_options *options, struct sprof42_info *info);

enum sprof42_status sprof42_decode(const void *data, size_t size,
                                   const struct sprof42_options *options, struct sprof42_info *info,
                                   struct sprof42_profile **out);

void sprof42_profile_free(struct sprof42_profile *profile);

bool sprof42_consumer_reads(const struct sprof42_consumer *consumer,
                            const struct sprof42_info *info);

struct sprof42_location {
    uint32_t line;
    uint32_t discriminator;
};

struct sprof42_target {
    uint64_t count;
    uint32_t name;
};

struct sprof42_record {
    struct sprof42_location location;
    uint64_t count;
    uint32_t first_target, target_count;
};

struct sprof42_instance {
    uint64_t total, checksum;
    struct sprof42_location location;
    uint32_t name, attributes;
    uint32_t depth;
    uint32_t extent;
    uint32_t first_record, record_count;
    uint32_t vtable_count;
};

struct sprof42_function {
    uint64_t head;
    uint32_t instance;
    uint32_t context;
};

struct sprof42_frame {
    uint32_t name;
    struct sprof42_location location;
};

struct sprof42_section {
    uint64_t type, flags, offset, size;
};

struct sprof42_view {
    uint32_t features;
    size_t function_count, name_count, symbol_count, section_count;
    const struct sprof42_function *functions;
    const struct sprof42_instance *instances;
    const struct sprof42_record *records;
    const struct sprof42_target *targets;

    const struct sprof42_section *sections;
};

struct sprof42_view sprof42_profile_view(const struct sprof42_profile *profile);
struct sprof42_name sprof42_profile_name(const struct sprof42_profile *profile, uint32_t name);

struct sprof42_name sprof42_profile_symbol(const struct sprof42_profile *profile, size_t index);

struct sprof42_name sprof42_profile_file(const struct sprof42_profile *profile, uint32_t name);

uint64_t sprof42_profile_timestamp(const struct sprof42_profile *profile, size_t function);

const struct sprof42_frame *sprof42_profile_frames(const struct sprof42_profile *profile,
                                                   uint32_t context, size_t *count);

enum sprof42_status sprof42_profile_cutoff_count(struct sprof42_profile *profile, uint32_t cutoff,
                                                 uint64_t *count);

struct sprof42_builder;

struct sprof42_builder *sprof42_builder_new(const struct sprof42_options *options);

void sprof42_builder_caller(struct sprof42_builder *builder, struct sprof42_name name,
                            struct sprof42_location location);

void sprof42_builder_function(struct sprof42_builder *builder, struct sprof42_name name,
                              uint64_t total, uint64_t head);

void sprof42_builder_enter(struct sprof42_builder *builder, struct sprof42_location location,
                           struct sprof42_name name, uint64_t total);
void sprof42_builder_leave(struct sprof42_builder *builder);
void sprof42_builder_record(struct sprof42_builder *builder, struct sprof42_location location,
                            uint64_t count);
void sprof42_builder_vtable_site(struct sprof42_builder *builder, struct sprof42_location location);

void sprof42_builder_target(struct sprof42_builder *builder, struct sprof42_name name,
                            uint64_t count);

void sprof42_builder_metadata(struct sprof42_builder *builder, uint64_t checksum,
                              uint32_t attributes);

void sprof42_builder_file(struct sprof42_builder *builder, struct sprof42_name name,
                          struct sprof42_name path);

void sprof42_builder_timestamp(struct sprof42_builder *builder, uint64_t timestamp);

void sprof42_builder_features(struct sprof42_builder *builder, uint32_t features);

void sprof42_builder_inherit(struct sprof42_builder *builder, const struct sprof42_profile *from,
                             uint32_t drop);

void sprof42_builder_inherited_target(struct sprof42_builder *builder, uint32_t name,
                                      uint64_t count);

enum sprof42_status sprof42_builder_finish(struct sprof42_builder *builder,
                                           struct sprof42_profile **out);

enum sprof42_status sprof42_profile_add_symbol(struct sprof42_profile *profile,
                                               struct sprof42_name name);

enum sprof42_status sprof42_normalize(struct sprof42_profile *profile,
                                      const struct sprof42_options *options);

enum sprof42_status sprof42_merge(struct sprof42_profile *into, const struct sprof42_profile *from,
                                  uint64_t weight, const struct sprof42_options *options);

struct sprof42_addend {
    const struct sprof42_profile *profile;
    uint64_t weight;
    void *context;
    bool refused;
};

enum sprof42_status sprof42_merge_many(struct sprof42_profile *into, struct sprof42_addend *addends,
                                       size_t count, const struct sprof42_options *options);

struct sprof42_difference {

    const char *what;
    const char *function;
    const char *name;
    bool has_location;
    struct sprof42_location location;
    bool present[2];
    uint64_t value[2];
};

enum sprof42_status sprof42_diff(const struct sprof42_profile *a, const struct sprof42_profile *b,
                                 uint32_t ignore, const struct sprof42_options *options,
                                 void (*on_difference)(void *context,
                                                       const struct sprof42_difference *difference),
                                 uint64_t *differences);

enum sprof42_encode_flag {

    SPROF42_ENCODE_PRESERVE = 1 << 0,

    SPROF42_ENCODE_MD5 = 1 << 1,
    SPROF42_ENCODE_COMPRESS = 1 << 2,
    SPROF42_ENCODE_FS = 1 << 3,
    SPROF42_ENCODE_PARTIAL = 1 << 4,
    SPROF42_ENCODE_SPLIT = 1 << 5,
};

enum sprof42_status sprof42_encode_to(struct sprof42_profile *profile, enum sprof42_format format,
                                      uint32_t flags, const struct sprof42_options *options,
                                      bool (*write)(void *sink, const void *bytes, size_t size),
                                      void *sink);

enum sprof42_status sprof42_encode(struct sprof42_profile *profile, enum sprof42_format format,
                                   uint32_t flags, const struct sprof42_options *options,
                                   void **data, size_t *size);

enum sprof42_probe_type {
    SPROF42_PROBE_BLOCK,
    SPROF42_PROBE_INDIRECT_CALL,
    SPROF42_PROBE_DIRECT_CALL,
};

struct sprof42_probe {
    uint32_t index, type, attributes, factor;
    bool has_base;
    uint32_t base;
};

bool sprof42_probe_decode(uint32_t value, unsigned release, struct sprof42_probe *out);
const char *sprof42_probe_encode(const struct sprof42_probe *probe, unsigned release,
                                 uint32_t *out);

uint32_t sprof42_probe_base(const struct sprof42_probe *probe, unsigned release);

const char *sprof42_probe_set_factor(uint32_t *value, float share);

const char *sprof42_probe_block_factor(float share, uint64_t *out);

struct sprof42_ordinary {
    uint32_t base, duplication, copy;
};

struct sprof42_ordinary sprof42_ordinary_decode(uint32_t value);
const char *sprof42_ordinary_encode(struct sprof42_ordinary fields, uint32_t *out);

struct sprof42_ordinary sprof42_gcc_discriminator_decode(uint32_t value, unsigned release);
const char *sprof42_gcc_discriminator_encode(struct sprof42_ordinary fields, unsigned release,
                                             uint32_t *out);

enum sprof42_fs_pass {
    SPROF42_FS_BASE,
    SPROF42_FS_PASS1,
    SPROF42_FS_PASS2,
    SPROF42_FS_PASS3,
    SPROF42_FS_LAST,
};

uint32_t sprof42_fs_mask(enum sprof42_fs_pass pass);

uint32_t sprof42_fs_field(uint32_t value, enum sprof42_fs_pass pass);
