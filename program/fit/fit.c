/* Chooses the compiler, and runs the parts of the judgement. */
#include "program/fit/judge.h"

#include <string.h>

enum {
    /* Clang's discriminators are on every loop and on most lines with two calls. */
    ROWS_WITH_SOME_DISCRIMINATOR = 500,
};

struct fit_memory {
    struct pool pool;
};

/* ---- The compiler ---- */

static uint64_t key_of_compiler(struct compiler compiler) {
    return (uint64_t)compiler.family << 32 | lookup_release(compiler);
}

/* The compiler of the top-level functions with the greatest totals. */
static struct compiler hottest_compiler(const struct judge *judge) {
    struct key_table compilers = {0};
    fit_sum *totals = pool_allocate(judge->pool, judge->view.function_count, sizeof *totals);
    struct compiler best = judge->program->built_by;
    fit_sum most = 0;
    for (size_t i = 0; i < judge->view.function_count; i++) {
        const struct sprof42_instance *top =
            &judge->view.instances[judge->view.functions[i].instance];
        const struct function *function =
            program_find_name(judge->program, sprof42_profile_name(judge->profile, top->name));
        if (!with_flag(function, BODY_LINES))
            continue;
        uint32_t number =
            key_table_add(judge->pool, &compilers, key_of_compiler(function->compiler));
        totals[number] += top->total;
        if (totals[number] > most) {
            most = totals[number];
            best = function->compiler;
        }
    }
    return best;
}

static const struct sprof42_consumer *measured_release(struct compiler compiler) {
    const struct sprof42_consumer *consumer;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++)
        if (consumer->family == compiler.family && consumer->major == lookup_release(compiler) &&
            !consumer->minor)
            break;
    return consumer;
}

/* The first GCC that reads the format, or else the newest clang. */
static const struct sprof42_consumer *assumed_release(enum sprof42_format format) {
    const struct sprof42_consumer *consumer, *clang = sprof42_consumer_at(0);
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++) {
        if (consumer->family == SPROF42_LLVM)
            clang = consumer;
        else if (sprof42_consumer_format(consumer) == format)
            return consumer;
    }
    return clang;
}

/* ---- The judgement ---- */

static bool has_flag(const struct sprof42_section *section, const char *wanted) {
    for (uint64_t flag = 1; flag; flag <<= 1) {
        const char *name = sprof42_section_flag_name(section->type, flag);
        if (section->flags & flag && name && strcmp(name, wanted) == 0)
            return true;
    }
    return false;
}

/* Only the extensible format can tell clang that no name has the suffix. */
static bool lacks_uniq_flag(const struct sprof42_view *view) {
    for (size_t i = 0; i < view->section_count; i++)
        if (view->sections[i].type == SPROF42_SECTION_NAMES && view->sections[i].size)
            return !has_flag(&view->sections[i], "uniq");
    return false;
}

struct job {
    const struct fit_request *request;
    struct fit *fit;
};

static void run_job(void *context) {
    const struct fit_request *request = ((struct job *)context)->request;
    struct fit *fit = ((struct job *)context)->fit;
    const struct program *program = request->program;
    struct judge judge = {
        .pool = &fit->memory->pool,
        .program = program,
        .profile = request->profile,
        .view = sprof42_profile_view(request->profile),
        .lacks_discriminators =
            !program->has_discriminators && program->clang_rows >= ROWS_WITH_SOME_DISCRIMINATOR,
    };
    if (!fit->consumer) {
        const struct sprof42_consumer *builder = measured_release(hottest_compiler(&judge));
        fit->consumer = builder ? builder : assumed_release(request->format);
        fit->choice = builder ? FIT_BUILDER : FIT_ASSUMED;
    }
    judge.lookup = sprof42_lookup_of(fit->consumer->family, fit->consumer->major);
    judge.strips_uniq = lacks_uniq_flag(&judge.view);
    judge.facts = facts_new(&judge);
    resolve_names(&judge);
    find_namesakes(&judge);
    judge_match(&judge, request, fit);
    judge_usable(&judge, request, fit);
}

enum sprof42_status fit_judge(const struct fit_request *request, struct fit *fit) {
    *fit = (struct fit){.consumer = request->consumer, .memory = calloc(1, sizeof *fit->memory)};
    return fit->memory && pool_try(&fit->memory->pool, run_job, &(struct job){request, fit})
               ? SPROF42_OK
               : SPROF42_NO_MEMORY;
}

void fit_release(struct fit *fit) {
    if (fit->memory)
        pool_empty(&fit->memory->pool);
    free(fit->memory);
    *fit = (struct fit){0};
}
