/* The choices that the encoder makes, and all that it says of them. */
#include "ext_file.h"
#include "transcript.h"

#include <regex.h>

/* Gives the file, and frees the profile. Without a listener the result must be the same. */
static struct blob written(struct sprof42_profile *p, enum sprof42_format format, uint32_t flags,
                           enum sprof42_status status, const char *said) {
    struct blob file, again;
    struct sprof42_options listening = options;
    expect_status(said, encode(p, format, flags, &file), status);
    expect_said("encoding", said);
    options.on_finding = NULL;
    expect_status(said, encode(p, format, flags, &again), status);
    options = listening;
    expect_bytes(said, again, blob_copy(file));
    sprof42_profile_free(p);
    return file;
}

static struct sprof42_profile *functions(struct sprof42_name first, struct sprof42_name second) {
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    sprof42_builder_function(b, first, 0, 0);
    sprof42_builder_function(b, second, 0, 0);
    return finish(b);
}

static void a_release_is_refused_what_its_layout_cannot_hold(void **state) {
    (void)state;
#define MISREADS(release, what, first, advice)                                                     \
    "PORT-FEATURE llvm-" release " does not rightly read " what " (llvm-" first                    \
    " to llvm-23 do); " advice "\n"
#define TABLE "a context table section, even without contexts"
#define LOSSY "raw103 would do, with --lossy"
    static const struct {
        const char *release, *text;
        uint32_t flags;
        const char *said;
    } rows[] = {
        {"llvm-11", "f:1:0\n !CFGChecksum: 5\n", 0,
         MISREADS("11", "probe checksums", "12", LOSSY) MISREADS("11", TABLE, "14", LOSSY)
             MISREADS("11", "a metadata section", "12", LOSSY)
                 MISREADS("11", "metadata with nested lists", "14", LOSSY)},
        {"llvm-10", "f:1:0\n", SPROF42_ENCODE_COMPRESS,
         MISREADS("10", "compressed sections", "11", "ext103 would do")},
        {"llvm-13", "[f]:1:0\n", SPROF42_ENCODE_PRESERVE,
         MISREADS("13", TABLE, "14", "text would do")},
    };
    EACH (i, rows) {
        options.consumer = consumer(rows[i].release);
        written(parse(rows[i].text), SPROF42_EXT103, rows[i].flags, SPROF42_REFUSED, rows[i].said);
    }
    static const char *const bracketed[] = {"[f]", "[f:x]"}; /* a context, and a faulty one */
    options.consumer = consumer("llvm-12");
    EACH (i, bracketed)
        written(functions(NAME("g"), NAME(bracketed[i])), SPROF42_EXT103, 0, SPROF42_REFUSED,
                "LOSS-UNWRITABLE the layout of llvm-12 cannot hold this profile: a name that "
                "starts with [ would be read as a context\n");
}

static void a_release_gets_as_much_as_its_layout_holds(void **state) {
    (void)state;
    options.consumer = consumer("llvm-13");
    options.tolerance = SPROF42_LOSSY;
    struct blob file = written(parse("[f]:1:0\n"), SPROF42_TEXT, 0, SPROF42_OK, "");
    expect_bytes("contexts stay", file, blob_text("[f]:1:0\n"));
    options.consumer = consumer("llvm-12");
    file = written(parse("f:1:0\n 1: g:1\n  !CFGChecksum: 6\n !CFGChecksum: 5\n"), SPROF42_EXT103,
                   0, SPROF42_OK,
                   "LOSS-FEATURE extensible binary 103 cannot hold checksums or attributes of "
                   "inlinees for that release\n");
    expect_profile("no nested lists", decode(file),
                   "f:1:0\n 1: g:1\n  !CFGChecksum: 0\n !CFGChecksum: 5\n");
}

static void names_that_would_be_written_alike_are_named(void **state) {
    (void)state;
#define COLLIDING(letter)                                                                          \
    "TEXTCOLLBYfGiJUETHQ4h" letter "cKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak"
    written(functions(NAME(COLLIDING("A")), NAME(COLLIDING("E"))), SPROF42_EXT103,
            SPROF42_ENCODE_MD5, SPROF42_REFUSED,
            "LOSS-UNWRITABLE the names " COLLIDING("A") " and " COLLIDING(
                "E") " would be written alike\n");
    free(written(functions(NAME("f"), HASH(1)), SPROF42_EXT103, SPROF42_ENCODE_MD5, SPROF42_OK, "")
             .data);
    free(written(functions(HASH(2), HASH(1)), SPROF42_EXT103, 0, SPROF42_OK, "").data);
}

static void an_earlier_loss_in_a_sum_is_told_again(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("f:" MAX64 ":0\n !Flat\nf:1:0\n");
    struct blob file;
    expect_status("first", encode(p, SPROF42_TEXT, 0, &file), SPROF42_REFUSED);
    expect_findings("first", "LOSS-SATURATED LOSS-DETAIL");
    written(p, SPROF42_TEXT, 0, SPROF42_REFUSED,
            "LOSS-FEATURE repeats were added up at a loss, as an earlier attempt reported\n"
            "LOSS-DETAIL functions without inlinees are no longer marked as flat\n");
}

static void preserving_adds_up_only_what_a_loss_makes_alike(void **state) {
    (void)state;
    static const struct {
        const char *text;
        enum sprof42_format format;
        const char *kept;
    } rows[] = {
        {"g:3:0\n 2: 1\n 1: 2\nf:0:0\n", SPROF42_GCOV2, "g:3:0\n 2: 1\n 1: 2\nf:0:0\n"},
        {"g:9:0\n 2: 1\n 1: 2\n !Attributes: 1\n", SPROF42_GCOV2, "g:3:0\n 2: 1\n 1: 2\n"},
        {"g:3:0\n 1.65537: 1\n 1.1: 2\n", SPROF42_GCOV2, "g:3:0\n 1.1: 3\n"},
        {"[a:1 @ f]:1:0\n[g]:2:0\n[f]:4:0\n", SPROF42_RAW103, "f:5:0\ng:2:0\n"},
    };
    EACH (i, rows) {
        struct sprof42_profile *p =
            through(parse(rows[i].text), rows[i].format, SPROF42_ENCODE_PRESERVE);
        expect_bytes(rows[i].text, encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE),
                     blob_text(rows[i].kept));
        sprof42_profile_free(p);
    }
    /* Raw holds wide discriminators, so nothing becomes alike when the hash is spelt. */
    struct sprof42_profile *p = through(parse("main:3:0\n 2.65536: 1\n 1: 2\n"), SPROF42_EXT103,
                                        SPROF42_ENCODE_PRESERVE | SPROF42_ENCODE_MD5);
    expect_bytes("hashed", encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE),
                 blob_text(MAIN_DECIMAL ":3:0\n 2.65536: 1\n 1: 2\n"));
    sprof42_profile_free(p);
}

static void the_layout_is_kept_only_for_a_conforming_file_and_without_other_flags(void **state) {
    (void)state;
    static const struct {
        struct ext_file read;
        uint32_t flags;
        struct ext_file written;
    } rows[] = {
        {{OF_LLVM_13}, SPROF42_ENCODE_PRESERVE, {OF_LLVM_13}},
        {{OF_LLVM_13}, 0, {.table = NULL}},
        {{OF_LLVM_13},
         SPROF42_ENCODE_PRESERVE | SPROF42_ENCODE_FS,
         {.with = {{'s', HIGH(4), NULL}}}},
        {{.with = {{'o', 0, ""}}, OF_LLVM_13}, SPROF42_ENCODE_PRESERVE, {.table = NULL}},
        /* Only beside hashes does the uniq flag say what the names cannot. */
        {{.with = {{'n', HIGH(4), NULL}}}, 0, {.table = NULL}},
        {{.with = {{'n', HIGH(4), "01 'main' 00"}}},
         SPROF42_ENCODE_MD5,
         {.with = {{'n', HIGH(3), "01 fad58de7366495db"}}}},
        {{.with = {{'n', HIGH(1), "01 05"}}}, 0, {.with = {{'n', HIGH(3), "01 0500000000000000"}}}},
        {{.with = {{'n', HIGH(5), "01 05"}}}, 0, {.with = {{'n', HIGH(7), "01 0500000000000000"}}}},
        {{.with = {{'n', HIGH(6), "01 0500000000000000"}}},
         0,
         {.with = {{'n', HIGH(7), "01 0500000000000000"}}}},
        {{.with = {{'s', HIGH(1 | 4), NULL}}}, 0, {.with = {{'s', HIGH(1 | 4), NULL}}}},
    };
    EACH (i, rows) {
        char row[16];
        struct sprof42_profile *p = decode(ext_bytes(&rows[i].read));
        snprintf(row, sizeof row, "row %zu", i);
        expect_bytes(row, encoded(p, SPROF42_EXT103, rows[i].flags), ext_bytes(&rows[i].written));
        sprof42_profile_free(p);
    }
}

/* The section of the symbols, for one symbol that takes so many bytes. */
static void expect_the_stream_of_zlib(size_t size, uint32_t flags, bool expected) {
    struct blob symbol = {calloc(size, 1), size}, found = {0};
    require(symbol.data, "out of memory");
    for (size_t i = 0; i + 1 < size; i++)
        symbol.data[i] = (uint8_t)('a' + i * i / 7 % 23);
    struct sprof42_profile *p = parse("f:0:0\n");
    expect_status("symbol", sprof42_profile_add_symbol(p, NAME((const char *)symbol.data)),
                  SPROF42_OK);
    struct blob file = encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS | flags),
                zlib = blob_packed(symbol, 9);
    sprof42_profile_free(p);
    p = decode(blob_copy(file));
    struct sprof42_section section = sprof42_profile_view(p).sections[5];
    blob_add(&found, file.data + section.offset, section.size);
    expect_number("as zlib packs it",
                  found.size == zlib.size && memcmp(found.data, zlib.data, zlib.size) == 0,
                  expected);
    free(found.data);
    free(zlib.data);
    free(file.data);
    sprof42_profile_free(p);
}

static void a_section_is_packed_as_by_llvm_if_it_is_small_or_preserved(void **state) {
    (void)state;
    expect_the_stream_of_zlib(65535, 0, true);
    expect_the_stream_of_zlib(65536, 0, false);
    expect_the_stream_of_zlib(65536, SPROF42_ENCODE_PRESERVE, true);
}

static void gcc_is_told_of_each_change_and_neighbours_stay(void **state) {
    (void)state;
#define RENAMED(from, to)                                                                          \
    "PORT-ADAPTED " from " was renamed to " to                                                     \
    ", and its counts added to those of that name: gcc-12 cuts names at the first dot, and finds " \
    "only one of those that then look alike\n"
#define FLATTENED(line, name, count)                                                               \
    "PORT-ADAPTED the records of line " line " of " name                                           \
    " became one, with their greatest count, " count                                               \
    ": gcc-12 ignores discriminators, and would keep the last count\n"
    static const char *const rows[][3] = {
        {"f.1:1:0\n 1: 1 g.1:1 g.2:1\nf.2:2:0\n 1: 2\nh.1:0:0\n",
         "f:3:0\n 1: 3 g.1:1 g.2:1\nh.1:0:0\n", RENAMED("f.1", "f") RENAMED("f.2", "f")},
        {"e:1:0\n 4.1: 1\nf:5:0\n 4.1: 3\n 4.2: 2\ng:4:0\n 4.1: 4\n",
         "g:4:0\n 4.1: 4\nf:3:0\n 4: 3\ne:1:0\n 4.1: 1\n", FLATTENED("4", "f", "3")},
        {"f:36:0\n 1.1: 1\n 2: 1\n 2.1: 2\n 2.2: 6\n 2.3: 3\n 3.1: 1\n 5: 9\n 5.1: 8\n 6: g:5\n  "
         "7: 3\n  7.1: 2\n",
         "f:20:0\n 1.1: 1\n 2: 6\n 3.1: 1\n 5: 9\n 6: g:3\n  7: 3\n",
         FLATTENED("2", "f", "6") FLATTENED("5", "f", "9") FLATTENED("7", "g", "3")},
    };
    options.consumer = consumer("gcc-12");
    EACH (i, rows)
        expect_profile(rows[i][0],
                       decode(written(parse(rows[i][0]), SPROF42_GCOV2, 0, SPROF42_OK, rows[i][2])),
                       rows[i][1]);
    written(parse("f:9:0\n 4: 3\n 4.1: 2\n"), SPROF42_GCOV2, 0, SPROF42_REFUSED,
            "LOSS-FEATURE GCC AutoFDO 2 cannot hold totals: each would become the sum of its "
            "records and inlinees\n");
}

static void a_vtable_site_waits_only_for_inlinees_of_its_own_body(void **state) {
    (void)state;
    static const char *const texts[] = {
        "f:9:0\n 1: g:1\n  2: vtables a:1 \n  3: 1\n 2: g:1\n",
        "f:9:0\n 2: vtables a:1 \n 3: 1\n 1: g:1\n  2: g:1\n 3: g:1\n",
        "f:9:0\n 1: g:1\n  1: g:1\n  1: vtables \n 1: vtables b:1 \n 2: g:1\n 2: vtables \n",
    };
    EACH (i, texts)
        expect_profile(texts[i], parse(texts[i]), texts[i]);
}

static void a_head_count_of_0_in_an_inlinee_is_no_loss(void **state) {
    (void)state;
    struct sprof42_profile *p =
        decode(blob_hex(RAW_MAGIC "65 01 'f' 00  00 01 03 00 01  01 00 00 01 00 00 00"));
    expect_bytes("text", written(p, SPROF42_TEXT, 0, SPROF42_OK, ""),
                 blob_text("f:1:3\n 1: f:1\n"));
}

static void text_is_indented_to_any_depth(void **state) {
    (void)state;
    struct blob text = blob_text("f:0:0\n");
    for (int depth = 1; depth <= 40; depth++)
        blob_print(&text, "%*s1: f:0\n", depth, "");
    struct sprof42_profile *p = decode(blob_copy(text));
    expect_bytes("text", written(p, SPROF42_TEXT, 0, SPROF42_OK, ""), text);
}

/* The table in section 6 of the specification. */
static const struct {
    const char *role, *cannot;
} roles[] = {
    {"a function", "^[ #[]"},        {"a context frame", "^$|:| @ "},
    {"an inlinee", "^ *[-+]?[0-9]"}, {"a call target", "^$|^[ :]|^# |:[0-9]+ "},
    {"a vtable", "^$|^ |:"},
};

/* The name, in that role, and right after it the neighbour, in a role that it may have. */
static struct sprof42_profile *with_name(const char *name, size_t role, const char *neighbour) {
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    if (role == 1)
        sprof42_builder_caller(b, NAME("f"), AT(1, 0));
    sprof42_builder_function(b, NAME(role <= 1 ? name : "f"), 0, 0);
    if (role == 2)
        sprof42_builder_enter(b, AT(1, 0), NAME(name), 0);
    if (role == 4)
        sprof42_builder_vtable_site(b, AT(1, 0));
    else
        sprof42_builder_record(b, AT(1, 0), 0);
    if (role >= 3)
        sprof42_builder_target(b, NAME(name), 1);
    if (*neighbour == '1')
        sprof42_builder_target(b, NAME(neighbour), 1);
    else
        sprof42_builder_enter(b, AT(2, 0), NAME(neighbour), 0);
    return finish(b);
}

static void expect_spelling(const char *name, size_t role, const regex_t *cannot) {
    static const char *const neighbours[] = {"1x", " x", "-x", "@ x"};
    bool refused = regexec(cannot, name, 0, NULL, 0) == 0;
    char start[96];
    snprintf(start, sizeof start, "text cannot spell %s: the name of %s cannot ",
             *name ? name : "\"\"", roles[role].role);
    EACH (i, neighbours) {
        struct sprof42_profile *p = with_name(name, role, neighbours[i]);
        struct blob file;
        expect_status(start, encode(p, SPROF42_TEXT, 0, &file),
                      refused ? SPROF42_REFUSED : SPROF42_OK);
        expect_findings(start, refused ? "LOSS-UNWRITABLE" : "");
        if (refused)
            expect_mention(name, seen[0].message, start);
        free(file.data);
        sprof42_profile_free(p);
    }
}

static void text_refuses_just_the_names_that_the_specification_lists(void **state) {
    (void)state;
    static const char *const longer[] = {"  -1", "a:1 ",  "a:12 b", "a::1 b", "a:b:1 c",
                                         "a: 1", "a:1a ", "a1 :",   "a @ ",   "a  @ b"};
    static const char alphabet[] = "a1 :@#-+";
    const unsigned letters = sizeof alphabet; /* with the NUL, for the shorter names */
    EACH (role, roles) {
        regex_t cannot;
        assert_int_equal(regcomp(&cannot, roles[role].cannot, REG_EXTENDED | REG_NOSUB), 0);
        EACH (i, longer)
            expect_spelling(longer[i], role, &cannot);
        for (unsigned n = 0; n < letters * letters * letters; n++)
            expect_spelling((char[]){alphabet[n % letters], alphabet[n / letters % letters],
                                     alphabet[n / letters / letters], '\0'},
                            role, &cannot);
        regfree(&cannot);
    }
}

/* Whichever role comes last, the earlier ones still count. */
static void a_name_is_judged_in_each_of_its_roles(void **state) {
    (void)state;
    options.max_repeats = 9;
    for (int contexts = 0; contexts < 2; contexts++) {
        struct sprof42_builder *b = sprof42_builder_new(NULL);
        for (uint64_t total = 2; total > 0; total--) {
            if (contexts)
                sprof42_builder_caller(b, NAME("\n"), AT(1, 0));
            sprof42_builder_function(b, NAME(total == 1 ? "\n" : "f"), total, 0);
            if (total == 1)
                continue;
            sprof42_builder_record(b, AT(1, 0), 0);
            sprof42_builder_target(b, NAME("\n"), 1);
            sprof42_builder_vtable_site(b, AT(1, 0));
            sprof42_builder_target(b, NAME("\n"), 1);
            sprof42_builder_enter(b, AT(2, 0), NAME("\n"), 0);
        }
#define AS(role)                                                                                   \
    "LOSS-UNWRITABLE text cannot spell \\x0a: the name of " role " cannot hold a line end\n"
#define IN_A_BODY AS("an inlinee") AS("a call target") AS("a vtable")
        written(finish(b), SPROF42_TEXT, 0, SPROF42_REFUSED,
                contexts ? AS("a context frame") IN_A_BODY : AS("a function") IN_A_BODY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_release_is_refused_what_its_layout_cannot_hold),
        TEST(a_release_gets_as_much_as_its_layout_holds),
        TEST(names_that_would_be_written_alike_are_named),
        TEST(an_earlier_loss_in_a_sum_is_told_again),
        TEST(preserving_adds_up_only_what_a_loss_makes_alike),
        TEST(the_layout_is_kept_only_for_a_conforming_file_and_without_other_flags),
        TEST(a_section_is_packed_as_by_llvm_if_it_is_small_or_preserved),
        TEST(gcc_is_told_of_each_change_and_neighbours_stay),
        TEST(a_vtable_site_waits_only_for_inlinees_of_its_own_body),
        TEST(a_head_count_of_0_in_an_inlinee_is_no_loss),
        TEST(text_is_indented_to_any_depth),
        TEST(text_refuses_just_the_names_that_the_specification_lists),
        TEST(a_name_is_judged_in_each_of_its_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
