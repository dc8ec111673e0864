#include "program/read/line_table.h"

#include <dwarf.h>

enum {
    LAST_OPCODE = 255,
    MD5_SIZE = 16,
};

static const uint64_t mark_of_64_bits = 0xffffffff;

struct header {
    unsigned version;
    size_t offset_size;
    uint8_t instruction_length, line_range, opcode_base;
    int line_base;
    struct bytes operand_counts; /* of the standard opcodes, from 1 */
    struct bytes names;          /* the folders, then the files */
    struct bytes program;
};

static const char *read_header(const struct binary *binary, uint64_t offset,
                               struct header *header) {
    struct bytes section = binary->debug_line;
    take_part(&section, offset);
    uint64_t length = take_fixed(&section, 4);
    header->offset_size = length == mark_of_64_bits ? 8 : 4;
    if (length == mark_of_64_bits)
        length = take_fixed(&section, 8);
    struct bytes table = take_part(&section, length);
    header->version = (unsigned)take_fixed(&table, 2);
    if (!table.failed && (header->version < 2 || header->version > 5))
        return "a line table has a version other than 2 to 5";
    take_part(&table, header->version >= 5 ? 2 : 0); /* the sizes of an address and a segment */

    struct bytes fields = take_part(&table, take_fixed(&table, header->offset_size));
    header->instruction_length = (uint8_t)take_fixed(&fields, 1);
    take_part(&fields, header->version >= 4 ? 2 : 1); /* operations in an instruction, is_stmt */
    int line_base = (int)take_fixed(&fields, 1);
    header->line_base = line_base > INT8_MAX ? line_base - (UINT8_MAX + 1) : line_base;
    header->line_range = (uint8_t)take_fixed(&fields, 1);
    header->opcode_base = (uint8_t)take_fixed(&fields, 1);
    header->operand_counts = take_part(&fields, header->opcode_base - 1U);
    header->names = fields;
    header->program = table;
    return fields.failed || !header->line_range ? "the header of a line table is damaged" : NULL;
}

/* ---- Files ---- */

static const char *string_in(struct bytes section, uint64_t offset) {
    take_part(&section, offset);
    const char *string = take_string(&section);
    return section.failed ? NULL : string;
}

/* The field's string, or NULL if it is none. */
static const char *take_field(const struct binary *binary, struct header *header, uint64_t form) {
    struct bytes *names = &header->names;
    switch (form) {
    case DW_FORM_string:
        return take_string(names);
    case DW_FORM_line_strp:
        return string_in(binary->debug_line_str, take_fixed(names, header->offset_size));
    case DW_FORM_strp:
        return string_in(binary->debug_str, take_fixed(names, header->offset_size));
    case DW_FORM_udata:
        take_uleb(names);
        return NULL;
    case DW_FORM_block:
        take_part(names, take_uleb(names));
        return NULL;
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_data16:
        take_part(names, form == DW_FORM_data1   ? 1
                         : form == DW_FORM_data2 ? 2
                         : form == DW_FORM_data4 ? 4
                         : form == DW_FORM_data8 ? 8
                                                 : MD5_SIZE);
        return NULL;
    default:
        names->failed = true;
        return NULL;
    }
}

/* In DWARF 5 a list of folders or files says which fields its entries have. `paths` may be NULL. */
static void take_described_list(const struct binary *binary, struct header *header,
                                file_list *paths) {
    struct bytes *names = &header->names;
    uint64_t field_count = take_fixed(names, 1);
    const struct bytes description = *names;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        take_uleb(names);
    for (uint64_t count = take_uleb(names); count && field_count && !names->failed; count--) {
        struct bytes fields = description;
        const char *path = NULL;
        for (uint64_t i = 0; i < field_count; i++) {
            uint64_t content = take_uleb(&fields);
            const char *string = take_field(binary, header, take_uleb(&fields));
            path = content == DW_LNCT_path ? string : path;
        }
        if (paths && !names->failed)
            POOL_ADD(binary->pool, *paths, path);
    }
}

void line_table_files(const struct binary *binary, uint64_t offset, file_list *files) {
    struct header header;
    if (read_header(binary, offset, &header))
        return;
    if (header.version >= 5) {
        take_described_list(binary, &header, NULL);
        take_described_list(binary, &header, files);
        return;
    }
    while (*take_string(&header.names))
        continue;                         /* the folders */
    POOL_ADD(binary->pool, *files, NULL); /* files count from 1 */
    for (const char *path; *(path = take_string(&header.names));) {
        POOL_ADD(binary->pool, *files, path);
        for (int i = 0; i < 3; i++)
            take_uleb(&header.names); /* its folder, time and size */
    }
}

/* ---- Rows ---- */

struct machine {
    const struct binary *binary;
    struct header header;
    struct line_table *table;
    struct row row;
    size_t first_row; /* of the open sequence */
};

static void add_row(struct machine *machine) {
    POOL_ADD(machine->binary->pool, machine->table->rows, machine->row);
    machine->row.discriminator = 0;
}

static void end_sequence(struct machine *machine) {
    struct line_table *table = machine->table;
    size_t count = table->rows.count - machine->first_row;
    const struct row *first = count ? &table->rows.items[machine->first_row] : NULL;
    if (first && first->address < machine->row.address &&
        binary_has_code_at(machine->binary, first->address))
        POOL_ADD(machine->binary->pool, table->sequences,
                 (struct sequence){first->address, machine->row.address, first->line,
                                   machine->first_row, count});
    machine->first_row = table->rows.count;
    machine->row = (struct row){.line = 1};
}

static void advance(struct machine *machine, uint64_t instructions) {
    machine->row.address += instructions * machine->header.instruction_length;
}

static void run_extended(struct machine *machine) {
    struct bytes *program = &machine->header.program;
    struct bytes operation = take_part(program, take_uleb(program));
    uint64_t opcode = bytes_left(&operation) ? take_fixed(&operation, 1) : 0;
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_set_address)
        machine->row.address = take_fixed(&operation, (size_t)(operation.end - operation.at));
    else if (opcode == DW_LNE_set_discriminator)
        machine->row.discriminator = (uint32_t)take_uleb(&operation);
    program->failed |= operation.failed;
}

static void run_standard(struct machine *machine, unsigned opcode) {
    struct header *header = &machine->header;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine);
        break;
    case DW_LNS_advance_pc:
        advance(machine, take_uleb(&header->program));
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)take_sleb(&header->program);
        break;
    case DW_LNS_const_add_pc:
        advance(machine, (unsigned)(LAST_OPCODE - header->opcode_base) / header->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->row.address += take_fixed(&header->program, 2);
        break;
    default: /* file, column and flags play no part in a location */
        for (unsigned i = header->operand_counts.at[opcode - 1]; i; i--)
            take_uleb(&header->program);
    }
}

static int compare_sequences(const void *left, const void *right) {
    const struct sequence *a = left, *b = right;
    return a->low != b->low ? ORDER(a->low, b->low) : ORDER(a->first_line, b->first_line);
}

const struct sequence *line_table_sequence(const struct line_table *table, uint64_t address,
                                           uint32_t start) {
    const struct sequence *all = table->sequences.items;
    size_t next = LIST_COUNT_BELOW(table->sequences, address + 1);
    if (next) {
        struct sequence wanted = {.low = all[next - 1].low, .first_line = start};
        size_t at = LIST_FROM(table->sequences, &wanted, compare_sequences);
        at = at < next ? at : next - 1;
        if (address < all[at].high)
            return &all[at];
    }
    return next < table->sequences.count ? &all[next] : NULL;
}

const char *line_table_read(const struct binary *binary, uint64_t offset,
                            struct line_table *table) {
    struct machine machine = {.binary = binary, .table = table, .row.line = 1};
    struct header *header = &machine.header;
    table->rows.count = table->sequences.count = 0;
    const char *fault = read_header(binary, offset, header);
    if (fault)
        return fault;
    while (bytes_left(&header->program)) {
        unsigned opcode = (unsigned)take_fixed(&header->program, 1);
        if (!opcode) {
            run_extended(&machine);
        } else if (opcode < header->opcode_base) {
            run_standard(&machine, opcode);
        } else {
            unsigned special = opcode - header->opcode_base;
            advance(&machine, special / header->line_range);
            machine.row.line += (uint32_t)header->line_base + special % header->line_range;
            add_row(&machine);
        }
    }
    LIST_SORT(table->sequences, compare_sequences);
    bool whole = !header->program.failed && machine.first_row == table->rows.count;
    return whole ? NULL : "a line table ends in the middle of a sequence";
}
