/* Merging and normalizing. */
#include "fixture.h"

#define HALF "9223372036854775808"
#define CHECKSUM(value) " !CFGChecksum: " #value "\n"

/* Frees `from`. */
static enum sprof42_status add(struct sprof42_profile *into, struct sprof42_profile *from,
                               uint64_t weight) {
    enum sprof42_status status = sprof42_merge(into, from, weight, &options);
    sprof42_profile_free(from);
    return status;
}

static struct sprof42_profile *empty(uint32_t features) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_features(b, features);
    return finish(b);
}

static const struct {
    const char *name, *first, *second;
    uint64_t weight;
    const char *findings;
    const char *sum; /* with SPROF42_LOSSY; NULL if even that refuses */
} merges[] = {
    {"with itself", EXAMPLE, EXAMPLE, 1, "",
     "main:200:2\n 1: 20\n 2.1: 40 bar:30 baz:10\n 3: foo:140\n  1: 140\nbar:30:30\n 0: 30\n"},
    {"the weight scales every count", "f:1:1\n", "f:7:1\n 1: 2 t:3\n 1: vtables v:4 \n 2: g:5\n",
     10, "", "f:71:11\n 1: 20 t:30\n 1: vtables v:40 \n 2: g:50\n"},
    {"the order follows the sums", "f:5:0\n 1: 5 a:3 b:2\ng:4:0\n", "g:2:0\nf:0:0\n 1: 0 b:2\n", 1,
     "", "g:6:0\nf:5:0\n 1: 5 b:4 a:3\n"},
    {"inlinees by location and name", "f:1:0\n 1: g:1\n", "f:1:0\n 1: g:2\n 1: h:3\n 1.1: g:4\n", 1,
     "", "f:2:0\n 1: g:3\n 1: h:3\n 1.1: g:4\n"},
    {"contexts by every frame", "[a:1 @ f]:1:0\n", "[a:1 @ f]:2:0\n[a:2 @ f]:4:0\n", 1, "",
     "[a:2 @ f]:4:0\n[a:1 @ f]:3:0\n"},
    {"repeats within an input", "f:1:0\nf:2:0\n", "f:4:0\nf:8:0\n", 1, "", "f:15:0\n"},
    {"the largest sum", "f:18446744073709551614:0\n", "f:1:0\n", 1, "", "f:" MAX64 ":0\n"},
    {"the largest product", "f:0:0\n", "f:3:0\n", UINT64_MAX / 3, "", "f:" MAX64 ":0\n"},
    {"a total saturates", "f:" MAX64 ":1\n", "f:1:1\n", 1, "LOSS-SATURATED", "f:" MAX64 ":2\n"},
    {"a head saturates", "f:1:" HALF "\n", "f:1:" HALF "\n", 1, "LOSS-SATURATED",
     "f:2:" MAX64 "\n"},
    {"a record saturates", "f:1:0\n 1: " HALF "\n", "f:1:0\n 1: " HALF "\n", 1, "LOSS-SATURATED",
     "f:2:0\n 1: " MAX64 "\n"},
    {"a target saturates", "f:1:0\n 1: 1 t:" MAX64 "\n", "f:1:0\n 1: 1 t:1\n", 1, "LOSS-SATURATED",
     "f:2:0\n 1: 2 t:" MAX64 "\n"},
    {"an inlinee saturates", "f:1:0\n 1: g:" MAX64 "\n", "f:1:0\n 1: g:1\n", 1, "LOSS-SATURATED",
     "f:2:0\n 1: g:" MAX64 "\n"},
    {"a product saturates", "g:1:0\n", "f:" HALF ":1\n", 2, "LOSS-SATURATED",
     "f:" MAX64 ":2\ng:1:0\n"},
    {"two functions saturate", "f:" MAX64 ":0\ng:" MAX64 ":0\n", "f:1:0\ng:1:0\n", 1,
     "LOSS-SATURATED LOSS-SATURATED", "f:" MAX64 ":0\ng:" MAX64 ":0\n"},
    {"equal attributes", "f:1:0\n !Attributes: 1\n", "f:1:0\n !Attributes: 1\n", 1, "",
     "f:2:0\n !Attributes: 1\n"},
    {"later attributes of 0", "f:1:0\n !Attributes: 1\n", "f:1:0\n", 1, "",
     "f:2:0\n !Attributes: 1\n"},
    {"first attributes of 0", "f:1:0\n", "f:1:0\n !Attributes: 1\n", 1, "LOSS-DETAIL", "f:2:0\n"},
    {"equal checksums", "f:1:1\n" CHECKSUM(5), "f:2:2\n" CHECKSUM(5), 1, "", "f:3:3\n" CHECKSUM(5)},
    {"a conflict drops the later", "f:1:1\n" CHECKSUM(5), "f:2:2\n 1: 2\n 2: g:1\n" CHECKSUM(6), 1,
     "LOSS-CHECKSUM", "f:1:1\n" CHECKSUM(5)},
    {"an earlier 0 gives way", "f:1:0\ng:1:0\n" CHECKSUM(7), "f:2:0\n" CHECKSUM(5), 1, "",
     "f:3:0\n" CHECKSUM(5) "g:1:0\n" CHECKSUM(7)},
    {"a later 0 conflicts", "f:2:0\n" CHECKSUM(5), "f:1:0\ng:1:0\n" CHECKSUM(7), 1, "LOSS-CHECKSUM",
     "f:2:0\n" CHECKSUM(5) "g:1:0\n" CHECKSUM(7)},
    {"the caller of a conflict grows", "f:1:0\n 1: g:1\n " CHECKSUM(8) CHECKSUM(5),
     "f:2:0\n 1: g:2\n " CHECKSUM(9) CHECKSUM(5), 1, "LOSS-CHECKSUM",
     "f:3:0\n 1: g:1\n " CHECKSUM(8) CHECKSUM(5)},
    {"the first attributes stay", "f:1:0\n !Attributes: 1\n", "f:1:0\n !Attributes: 4\n", 1,
     "LOSS-DETAIL", "f:2:0\n !Attributes: 1\n"},
    {"probes after lines", "f:1:0\n", "g:1:0\n" CHECKSUM(5), 1, "LOSS-KINDS", NULL},
    {"lines after probes", "g:1:0\n" CHECKSUM(5), "f:1:0\n", 1, "LOSS-KINDS", NULL},
    {"plain after contexts", "[f]:1:0\n", "f:1:0\n", 1, "LOSS-KINDS", NULL},
    {"both kinds differ", "f:1:0\n", "[f]:1:0\n" CHECKSUM(5), 1, "LOSS-KINDS LOSS-KINDS", NULL},
};

static void two_profiles_add_up(void **state) {
    (void)state;
    EACH (i, merges) {
        bool loses = *merges[i].findings && strcmp(merges[i].findings, "LOSS-DETAIL") != 0;
        for (int lossy = 0; lossy < 2; lossy++) {
            struct sprof42_profile *sum = empty(0);
            bool refused = !merges[i].sum || (loses && !lossy);
            options.tolerance = lossy ? SPROF42_LOSSY : SPROF42_REPAIR;
            expect_status(merges[i].name, add(sum, parse(merges[i].first), 1), SPROF42_OK);
            expect_status(merges[i].name, add(sum, parse(merges[i].second), merges[i].weight),
                          refused ? SPROF42_REFUSED : SPROF42_OK);
            expect_findings(merges[i].name, merges[i].findings);
            if (refused)
                sprof42_profile_free(sum);
            else
                expect_profile(merges[i].name, sum, merges[i].sum);
        }
    }
}

static void a_loss_names_its_body_and_values(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("f:1:0\n 3.1: g:1\n " CHECKSUM(88) CHECKSUM(5));
    expect_status("merge", add(p, parse("f:1:0\n 3.1: g:1\n " CHECKSUM(99) CHECKSUM(5)), 1),
                  SPROF42_REFUSED);
    expect_text("chain", seen[0].function, "f:3.1 > g");
    expect_mention("message", seen[0].message, "99 conflicts with the earlier 88");
    sprof42_profile_free(p);
}

static void a_real_name_meets_its_hash(void **state) {
    (void)state;
    for (int hashed_first = 0; hashed_first < 2; hashed_first++) {
        struct sprof42_profile *sum = empty(0);
        for (int input = 0; input < 2; input++) {
            struct sprof42_profile *p = parse("main:3:1\n 1: 2 bar:2\n 2: foo:1\n");
            if (input != hashed_first)
                p = through(p, SPROF42_EXT103, SPROF42_ENCODE_MD5);
            expect_status("merge", add(sum, p, 1), SPROF42_OK);
        }
        expect_number("no hash is left", sprof42_profile_view(sum).features & SPROF42_HASHED, 0);
        expect_profile("real names", sum, "main:6:2\n 1: 4 bar:4\n 2: foo:2\n");
    }
    struct sprof42_profile *p = through(parse("main:1:0\n"), SPROF42_EXT103, SPROF42_ENCODE_MD5);
    expect_status("merge", add(p, parse("a:1:0\n"), 1), SPROF42_OK);
    expect_profile("a hash that no name meets comes first", p, MAIN_DECIMAL ":1:0\na:1:0\n");
}

static void flags_and_symbols_are_united(void **state) {
    (void)state;
    struct sprof42_profile *sum = through(parse("f:0:0\n"), SPROF42_EXT103, SPROF42_ENCODE_FS);
    struct sprof42_profile *more = empty(SPROF42_PARTIAL | SPROF42_PROBES | SPROF42_CONTEXTS);
    assert_int_equal(sprof42_profile_add_symbol(sum, NAME("a")), SPROF42_OK);
    assert_int_equal(sprof42_profile_add_symbol(more, NAME("a")), SPROF42_OK);
    assert_int_equal(sprof42_profile_add_symbol(more, NAME("b")), SPROF42_OK);
    expect_status("an empty input is of any kind", add(sum, more, 1), SPROF42_OK);
    expect_number("features", sprof42_profile_view(sum).features,
                  SPROF42_FS | SPROF42_PARTIAL | SPROF42_SYMBOLS);
    expect_number("symbols", sprof42_profile_view(sum).symbol_count, 2);
    sprof42_profile_free(sum);

    sum = empty(SPROF42_PROBES | SPROF42_CONTEXTS);
    expect_status("two empty ones", add(sum, empty(0), 1), SPROF42_OK);
    expect_status("so is an empty start", add(sum, parse("f:1:0\n"), 1), SPROF42_OK);
    expect_profile("an empty start", sum, "f:1:0\n");
}

static void misuse_changes_nothing(void **state) {
    (void)state;
    struct sprof42_profile *p = parse(EXAMPLE);
    expect_status("weight 0", add(p, parse(EXAMPLE), 0), SPROF42_MISUSE);
    expect_status("into itself", sprof42_merge(p, p, 1, &options), SPROF42_MISUSE);
    struct sprof42_profile *other = parse(EXAMPLE);
    struct sprof42_addend addends[] = {{other, 1, NULL, false}, {other, 0, NULL, false}};
    expect_status("a later weight 0", sprof42_merge_many(p, addends, 2, &options), SPROF42_MISUSE);
    expect_status("no addend", sprof42_merge_many(p, NULL, 0, &options), SPROF42_OK);
    sprof42_profile_free(other);
    expect_profile("unchanged", p, EXAMPLE);
}

static void many_small_inputs_add_up_in_bounded_memory(void **state) {
    (void)state;
    enum {
        FUNCTIONS = 50,
        ROUNDS = 40
    };
    struct sprof42_profile *sum = empty(0);
    size_t early_peak = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        for (int f = 0; f < FUNCTIONS; f++) {
            char text[64];
            snprintf(text, sizeof text, "f%02d:3:1\n 1: 1 t:1\n 2: g:2\n  1: 2\n", f);
            expect_status(text, add(sum, parse(text), 1), SPROF42_OK);
        }
        early_peak = round == 4 ? heap.peak : early_peak;
    }
    assert_in_range(heap.peak, 0, 2 * early_peak);
    struct blob expected = {0};
    for (int f = 0; f < FUNCTIONS; f++)
        blob_print(&expected, "f%02d:120:40\n 1: 40 t:40\n 2: g:80\n  1: 80\n", f);
    expect_bytes("the sum", encoded(sum, SPROF42_TEXT, 0), expected);
    sprof42_profile_free(sum);
}

/* Notes "RULE in CHAIN;" in the text of the addend that is blamed. */
static void blame(void *context, const struct sprof42_finding *finding) {
    blob_print(context, "%s in %s;", finding->rule->id, finding->function);
}

static const struct {
    const char *name, *start, *addends[3], *blamed[3], *sum;
} batches[] = {
    {"old and new functions",
     "f:1:1\n 1: 1\n",
     {"g:2:0\n 2: 2 t:1\n", "f:4:1\n 2: 4\n", "g:8:0\n 2: 8 t:2 u:4\nh:1:0\n"},
     {"", "", ""},
     "g:10:0\n 2: 10 u:4 t:3\nf:5:2\n 1: 1\n 2: 4\nh:1:0\n"},
    {"a dropped body does not take the next with it",
     "f:1:0\n" CHECKSUM(5),
     {"f:2:0\n" CHECKSUM(6), "f:4:0\n" CHECKSUM(5), "f:8:0\n" CHECKSUM(6)},
     {"LOSS-CHECKSUM in f;", "", "LOSS-CHECKSUM in f;"},
     "f:5:0\n" CHECKSUM(5)},
    {"a conflict between two addends",
     "f:1:0\n" CHECKSUM(5),
     {"f:0:0\n 1: g:1\n " CHECKSUM(8) CHECKSUM(5), "f:0:0\n 1: g:2\n " CHECKSUM(9) CHECKSUM(5),
      "f:1:0\n" CHECKSUM(5)},
     {"", "LOSS-CHECKSUM in f:1 > g;", ""},
     "f:2:0\n 1: g:1\n " CHECKSUM(8) CHECKSUM(5)},
    {"the addend that tips a record over",
     "f:1:0\n 1: " HALF "\n",
     {"f:1:0\n 1: 1\n", "f:1:0\n 1: " HALF "\n", "f:1:0\n 1: 0\n"},
     {"", "LOSS-SATURATED in f;", ""},
     "f:4:0\n 1: " MAX64 "\n"},
    {"or a target",
     "f:1:0\n 1: 1 t:" HALF "\n",
     {"f:1:0\n 1: 1 t:1\n", "f:1:0\n", "f:1:0\n 1: 1 t:" HALF "\n"},
     {"", "", "LOSS-SATURATED in f;"},
     "f:4:0\n 1: 3 t:" MAX64 "\n"},
    {"once for each function and addend",
     "f:1:" MAX64 "\n 1: g:" MAX64 "\n",
     {"f:1:1\n 1: g:1\n", "f:1:0\n 1: g:1\n", "f:1:1\n"},
     {"LOSS-SATURATED in f;", "LOSS-SATURATED in f;", "LOSS-SATURATED in f;"},
     "f:4:" MAX64 "\n 1: g:" MAX64 "\n"},
};

/* A sum that is large beside its addends is changed in place, and a small one is rebuilt. */
static void try_batch(size_t row, int ballast, enum sprof42_tolerance tolerance) {
    const char *name = batches[row].name;
    struct blob start = blob_text(batches[row].start), expected = blob_text(batches[row].sum);
    for (int i = 0; i < ballast; i++) {
        const char *checksum = strstr(batches[row].start, "!CFG") ? CHECKSUM(1) : "";
        blob_print(&start, "z%03d:0:0\n%s", i, checksum);
        blob_print(&expected, "z%03d:0:0\n%s", i, checksum);
    }
    struct sprof42_profile *sum = decode(start), *profiles[3];
    struct sprof42_addend addends[3];
    struct blob blamed[3] = {{0}};
    bool refused = false;
    EACH (i, addends) {
        profiles[i] = parse(batches[row].addends[i]);
        addends[i] = (struct sprof42_addend){profiles[i], 1, &blamed[i], true};
    }
    struct sprof42_options blaming = options;
    blaming.on_finding = blame;
    blaming.tolerance = tolerance;
    enum sprof42_status status = sprof42_merge_many(sum, addends, COUNT(addends), &blaming);
    EACH (i, addends) {
        expect_bytes(name, blamed[i], blob_text(batches[row].blamed[i]));
        expect_number(name, addends[i].refused,
                      tolerance != SPROF42_LOSSY && *batches[row].blamed[i]);
        refused |= addends[i].refused;
        sprof42_profile_free(profiles[i]);
    }
    expect_status(name, status, refused ? SPROF42_REFUSED : SPROF42_OK);
    if (refused)
        free(expected.data);
    else
        expect_bytes(name, encoded(sum, SPROF42_TEXT, 0), expected);
    sprof42_profile_free(sum);
}

static void a_batch_adds_in_turn_and_blames_each_loss_on_its_addend(void **state) {
    (void)state;
    EACH (row, batches)
        for (int ballast = 0; ballast <= 100; ballast += 100) {
            try_batch(row, ballast, SPROF42_REPAIR);
            try_batch(row, ballast, SPROF42_LOSSY);
        }
}

static void normalizing_adds_repeats_and_sorts(void **state) {
    (void)state;
    static const struct {
        const char *name, *text, *findings, *result;
    } cases[] = {
        {"locations by number", "f:9:0\n 10: 1\n 2.10: 1\n 2.9: 1\n 2: 1\n", "",
         "f:9:0\n 2: 1\n 2.9: 1\n 2.10: 1\n 10: 1\n"},
        {"names by unsigned bytes", "\xc3\xa9:1:0\nab:1:0\na:1:0\nB:1:0\n", "",
         "B:1:0\na:1:0\nab:1:0\n\xc3\xa9:1:0\n"},
        {"contexts frame by frame",
         "[b]:1:0\n[a:10 @ b]:1:0\n[a:2 @ b]:1:0\n[a:0 @ b]:1:0\n[a]:1:0\n", "",
         "[a]:1:0\n[a:0 @ b]:1:0\n[a:2 @ b]:1:0\n[a:10 @ b]:1:0\n[b]:1:0\n"},
        {"vtables by name", "f:9:0\n 1: vtables b:9 a:1 \n 1: vtables a:1 \n", "",
         "f:9:0\n 1: vtables a:2 b:9 \n"},
        {"saturation", "f:" MAX64 ":0\nf:1:0\n", "LOSS-SATURATED", "f:" MAX64 ":0\n"},
        {"a checksum given once", "f:1:0\n" CHECKSUM(5) "f:1:0\n", "", "f:2:0\n" CHECKSUM(5)},
        {"the last checksum holds", "f:1:0\n" CHECKSUM(5) "f:1:0\n" CHECKSUM(6), "LOSS-CHECKSUM",
         "f:2:0\n" CHECKSUM(6)},
        {"attributes given once", "f:1:0\nf:1:0\n !Attributes: 4\n", "",
         "f:2:0\n !Attributes: 4\n"},
        {"the last attributes hold", "f:1:0\n !Attributes: 1\nf:1:0\n !Attributes: 4\n",
         "LOSS-FEATURE", "f:2:0\n !Attributes: 4\n"},
    };
    EACH (i, cases) {
        for (int lossy = 0; lossy < 2; lossy++) {
            struct sprof42_profile *p = parse(cases[i].text);
            bool refused = *cases[i].findings && !lossy;
            options.tolerance = lossy ? SPROF42_LOSSY : SPROF42_EXACT;
            expect_status(cases[i].name, sprof42_normalize(p, &options),
                          refused ? SPROF42_REFUSED : SPROF42_OK);
            expect_findings(cases[i].name, cases[i].findings);
            if (!refused)
                expect_bytes(cases[i].name, encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE),
                             blob_text(cases[i].result));
            sprof42_profile_free(p);
        }
    }
}

static void a_loss_says_which_side_has_what(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"f:1:0\n", "[f]:1:0\n" CHECKSUM(5),
         "LOSS-KINDS: this profile is probe-based, but an earlier one is not probe-based\n"
         "LOSS-KINDS: this profile has contexts, but an earlier one has no contexts\n"},
        {"[f]:1:0\n", "f:1:0\n",
         "LOSS-KINDS: this profile has no contexts, but an earlier one has contexts\n"},
        {"f:1:0\n !Attributes: 1\n", "f:1:0\n !Attributes: 4\n",
         "LOSS-DETAIL in f: attributes 4 differ from the earlier 1: only the earlier are kept\n"},
    };
    EACH (i, cases) {
        for (int listening = 0; listening < 2; listening++) {
            struct sprof42_profile *sum = parse(cases[i][0]), *more = parse(cases[i][1]);
            expect_status(cases[i][1], sprof42_merge(sum, more, 1, listening ? &options : NULL),
                          strstr(cases[i][2], "KINDS") ? SPROF42_REFUSED : SPROF42_OK);
            expect_messages(cases[i][1], "", listening ? cases[i][2] : "");
            sprof42_profile_free(sum);
            sprof42_profile_free(more);
        }
    }
}

/* One addend has the largest count, and just the next one adds to it. The last is empty. */
static void the_culprit_is_found_among_any_number_of_addends(void **state) {
    (void)state;
    static const char *const shapes[] = {"f:%s:0\n", "f:0:0\n 1: %s\n", "f:0:0\n 1: 0 t:%s\n"};
    EACH (shape, shapes) {
        for (size_t count = 3; count <= 8; count++) {
            for (size_t culprit = 1; culprit + 1 < count; culprit++) {
                struct sprof42_profile *sum = empty(0), *profiles[8];
                struct sprof42_addend addends[8];
                for (size_t i = 0; i < count; i++) {
                    struct blob text = {0};
                    int before = (int)strcspn(shapes[shape], "%");
                    blob_print(&text, "%.*s%s%s", before, shapes[shape],
                               i == 0         ? MAX64
                               : i == culprit ? "1"
                                              : "0",
                               shapes[shape] + before + 2);
                    profiles[i] = i + 1 < count ? decode(blob_copy(text)) : empty(0);
                    addends[i] = (struct sprof42_addend){profiles[i], 1, NULL, false};
                    free(text.data);
                }
                expect_status("merge", sprof42_merge_many(sum, addends, count, NULL),
                              SPROF42_REFUSED);
                for (size_t i = 0; i < count; i++) {
                    expect_number(shapes[shape], addends[i].refused, i == culprit);
                    sprof42_profile_free(profiles[i]);
                }
                sprof42_profile_free(sum);
            }
        }
    }
}

static void repeats_within_the_first_input_are_merged_too(void **state) {
    (void)state;
    struct sprof42_profile *sum = empty(SPROF42_FS);
    options.tolerance = SPROF42_LOSSY;
    expect_status("merge", add(sum, parse("f:1:0\n" CHECKSUM(5) "f:2:0\n" CHECKSUM(6)), 1),
                  SPROF42_OK);
    expect_findings("merge", "LOSS-CHECKSUM");
    expect_number("features", sprof42_profile_view(sum).features,
                  SPROF42_FS | SPROF42_PROBES | SPROF42_TOTALS);
    expect_profile("the first checksum holds", sum, "f:1:0\n" CHECKSUM(5));
}

/* Sorting must keep repeats in their order, in short lists and in long ones. */
static void the_last_of_many_repeats_holds(void **state) {
    (void)state;
    for (int count = 2; count <= 50; count++) {
        struct blob text = {0};
        char expected[100];
        for (int i = 1; i <= count; i++)
            blob_print(&text, "g:0:0\n !CFGChecksum: %d\nf:0:0\n !CFGChecksum: %d\n", i, i);
        snprintf(expected, sizeof expected, "f:0:0\n !CFGChecksum: %d\ng:0:0\n !CFGChecksum: %d\n",
                 count, count);
        expect_profile("repeats", decode(text), expected);
    }
}

static void a_head_that_saturates_survives_each_failed_allocation(void **state) {
    (void)state;
    for (size_t call = 1, failed = true; failed; call++) {
        struct sprof42_profile *p = parse("f:0:" MAX64 "\nf:0:1\n");
        heap.fail_at = heap.calls + call;
        enum sprof42_status status = sprof42_normalize(p, &options);
        failed = heap.failed;
        expect_status("normalize", status, failed ? SPROF42_NO_MEMORY : SPROF42_REFUSED);
        heap.fail_at = heap.failed = false;
        seen_count = 0;
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(two_profiles_add_up),
        TEST(a_loss_names_its_body_and_values),
        TEST(a_real_name_meets_its_hash),
        TEST(flags_and_symbols_are_united),
        TEST(misuse_changes_nothing),
        TEST(many_small_inputs_add_up_in_bounded_memory),
        TEST(a_batch_adds_in_turn_and_blames_each_loss_on_its_addend),
        TEST(normalizing_adds_repeats_and_sorts),
        TEST(a_loss_says_which_side_has_what),
        TEST(the_culprit_is_found_among_any_number_of_addends),
        TEST(repeats_within_the_first_input_are_merged_too),
        TEST(the_last_of_many_repeats_holds),
        TEST(a_head_that_saturates_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
