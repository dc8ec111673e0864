#include "program/counts/mappings.h"

#include <limits.h>
#include <string.h>

enum {
    /* A process that loads the program again and again keeps using only the latest mappings. */
    LONGEST_SEARCH = 256,
};

/* ---- Which file is the program ---- */

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Older releases of perf pad a short build id with zeros. */
static bool is_same_build(const char *recorded, const char *own) {
    size_t size = own ? strlen(own) : 0;
    return own && strncmp(recorded, own, size) == 0 &&
           strspn(recorded + size, "0") == strlen(recorded + size);
}

static const char *listed_build_id(const struct recording_source *source, const char *path) {
    for (size_t i = 0; i < source->build_count; i++)
        if (strcmp(source->builds[i].path, path) == 0)
            return source->builds[i].id;
    return NULL;
}

/* The build id decides, so a renamed or stripped copy is the program too. Without one, the last
 * part of the path does. */
static bool is_program(struct mappings *mappings, const char *path, const char *id) {
    struct reading *reading = mappings->reading;
    const struct layout *layout = &reading->recording->program->layout;
    bool has_its_name = strcmp(base_name(path), base_name(layout->path)) == 0 ||
                        strcmp(base_name(path), base_name(mappings->real_path)) == 0;
    if (id || (id = listed_build_id(reading->source, path))) {
        bool same = is_same_build(id, layout->build_id);
        if (!same && has_its_name && !mappings->other_id)
            mappings->other_id = pool_text(reading->pool, id, strlen(id));
        return same;
    }
    if (!has_its_name)
        return false;
    if (!mappings->named)
        mappings->named = pool_text(reading->pool, path, strlen(path));
    else if (strcmp(mappings->named, path) != 0)
        reading_fail(reading,
                     "both %s and %s have the program's name, and no build id tells them apart; "
                     "give perf.data itself, or record with --buildid-mmap",
                     mappings->named, path);
    return true;
}

/* ---- Events ---- */

static struct task *task_of(struct mappings *mappings, uint64_t id) {
    struct pool *pool = mappings->reading->pool;
    uint32_t index = key_table_add(pool, &mappings->task_ids, id);
    if (index == mappings->tasks.count)
        POOL_ADD(pool, mappings->tasks, (struct task){index, SPROF42_NONE});
    return &mappings->tasks.items[index];
}

/* The newest mapping of the chain that has any of these addresses. */
static const struct mapping *overlapping(const struct mappings *mappings, uint32_t chain,
                                         uint64_t start, uint64_t size) {
    for (int steps = 0; chain != SPROF42_NONE && steps < LONGEST_SEARCH; steps++) {
        const struct mapping *mapping = &mappings->all.items[chain];
        if (start - mapping->start < mapping->size || mapping->start - start < size)
            return mapping;
        chain = mapping->older;
    }
    return NULL;
}

static void extend(struct mappings *mappings, uint32_t *chain, struct mapping mapping) {
    mapping.older = *chain;
    *chain = (uint32_t)POOL_ADD(mappings->reading->pool, mappings->all, mapping);
}

/* Takes what comes before `end`, and `end` itself. */
static bool take_until(struct text *text, const char *end, struct text *before) {
    const char *found = memmem(text->at, (size_t)(text->end - text->at), end, strlen(end));
    if (!found)
        return false;
    *before = (struct text){text->at, found};
    text->at = found + strlen(end);
    return true;
}

static char *string_of(struct pool *pool, struct text text) {
    return pool_text(pool, text.at, (size_t)(text.end - text.at));
}

/* " 812/812: [0x55efd0c4d000(0x1000) @ 0x1000 fe:00 11034889 0]: r-xp /srv/app", where "<BUILD-ID>"
 * may stand for device, inode and generation. */
static bool follow_mapping(struct mappings *mappings, struct text event) {
    struct pool *pool = mappings->reading->pool;
    struct mapping mapping = {0};
    struct text ids, file, permissions, id;
    uint64_t pid;
    if (!text_word(&event, &ids) || !text_skip(&event, " [") ||
        !text_number(&event, 16, &mapping.start) || !text_skip(&event, "(") ||
        !text_number(&event, 16, &mapping.size) || !text_skip(&event, ") @ ") ||
        !text_number(&event, 16, &mapping.offset) || !take_until(&event, "]: ", &file) ||
        !text_word(&event, &permissions))
        return false;
    mappings->any_mapping = true;
    bool is_code = memchr(permissions.at, 'x', (size_t)(permissions.end - permissions.at));
    if (text_skip(&ids, "-1/") || !is_code)
        return true;
    if (!text_number(&ids, 10, &pid))
        return false;

    text_skip(&event, " ");
    struct text path = event;
    take_until(&event, " (deleted)", &path);
    bool has_id = text_skip(&file, " <") && take_until(&file, ">", &id) && id.at < id.end;
    char *path_text = string_of(pool, path), *id_text = has_id ? string_of(pool, id) : NULL;
    mapping.is_program = is_program(mappings, path_text, id_text);
    mappings->any_of_program |= mapping.is_program;
    pool_release(path_text);
    pool_release(id_text);

    struct task *task = task_of(mappings, pid);
    if (mapping.is_program || overlapping(mappings, task->newest, mapping.start, mapping.size)) {
        extend(mappings, &task->newest, mapping);
        extend(mappings, &mappings->newest, mapping);
    }
    return true;
}

/* "813:813):(812:812)": the new process and thread, and then their parent's. */
static bool follow_fork(struct mappings *mappings, struct text event) {
    uint64_t pid, tid, parent;
    if (!text_number(&event, 10, &pid) || !text_skip(&event, ":") ||
        !text_number(&event, 10, &tid) || !text_skip(&event, "):(") ||
        !text_number(&event, 10, &parent))
        return false;
    uint32_t inherited = task_of(mappings, parent)->newest;
    uint32_t process = (uint32_t)(task_of(mappings, pid) - mappings->tasks.items);
    struct task *task = task_of(mappings, tid);
    *task = (struct task){process, pid == tid ? inherited : SPROF42_NONE};
    return true;
}

/* " app:812/812". The process starts again with nothing mapped. */
static bool follow_exec(struct mappings *mappings, struct text event) {
    const char *colon = memrchr(event.at, ':', (size_t)(event.end - event.at));
    uint64_t pid;
    if (!colon || !text_number(&(struct text){colon + 1, event.end}, 10, &pid))
        return false;
    task_of(mappings, pid)->newest = SPROF42_NONE;
    return true;
}

void mappings_follow(struct mappings *mappings, struct text event) {
    struct text rest = event;
    if (text_skip(&rest, "MMAP2") || text_skip(&rest, "MMAP")) {
        if (!follow_mapping(mappings, rest))
            reading_expected(mappings->reading, event,
                             "MMAP2 PID/TID: [START(SIZE) @ OFFSET ...]: PERMISSIONS PATH");
    } else if (text_skip(&rest, "FORK(")) {
        if (!follow_fork(mappings, rest))
            reading_expected(mappings->reading, event, "FORK(PID:TID):(PID:TID)");
    } else if (text_skip(&rest, "COMM exec:") && !follow_exec(mappings, rest)) {
        reading_expected(mappings->reading, event, "COMM exec: NAME:PID/TID");
    }
}

/* ---- Addresses ---- */

struct mappings mappings_new(struct reading *reading) {
    const char *path = reading->recording->program->layout.path;
    char *real = pool_allocate(reading->pool, PATH_MAX, 1);
    return (struct mappings){.reading = reading,
                             .newest = SPROF42_NONE,
                             .real_path = realpath(path, real) ? real : path};
}

/* Without task events, a forked child or a thread is in no event at all. */
uint32_t mappings_of(const struct mappings *mappings, const uint64_t *id) {
    uint32_t task = id ? key_table_find(&mappings->task_ids, *id) : SPROF42_NONE;
    const struct task *tasks = mappings->tasks.items;
    return task == SPROF42_NONE ? mappings->newest : tasks[tasks[task].process].newest;
}

/* A program that is not position-independent runs at its own addresses. */
static bool needs_no_mapping(const struct recording *recording) {
    return recording->base != BASE_INFERRED || recording->program->layout.is_fixed;
}

uint64_t mappings_translate(const struct mappings *mappings, uint32_t chain, uint64_t address) {
    const struct recording *recording = mappings->reading->recording;
    if (!mappings->any_mapping && needs_no_mapping(recording))
        return address_from(recording->program, recording->base, address);
    const struct mapping *mapping = overlapping(mappings, chain, address, 1);
    if (!mapping || !mapping->is_program)
        return OUTSIDE;
    return address_from(recording->program, BASE_FILE, address - mapping->start + mapping->offset);
}

void mappings_finish(const struct mappings *mappings) {
    struct reading *reading = mappings->reading;
    const struct layout *layout = &reading->recording->program->layout;
    reading->line = 0;
    if (mappings->any_of_program)
        return;
    if (mappings->other_id)
        reading_fail(
            reading, "it is a recording of another build: its build id is %s, and %s has %s",
            mappings->other_id, layout->path, layout->build_id ? layout->build_id : "none");
    else if (mappings->any_mapping)
        reading_fail(reading, "no process in it maps a file with the name or the build id of %s",
                     layout->path);
    else if (!needs_no_mapping(reading->recording))
        reading_fail(reading,
                     "it has no mapping events, which the position-independent %s needs; run perf "
                     "script with --show-mmap-events --show-task-events",
                     layout->path);
}
