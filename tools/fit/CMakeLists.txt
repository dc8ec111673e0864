# Reading a program, and judging a profile against it. A fuzz harness links it too.
add_library(sprof42_program STATIC
            function_names.c lookup.c names.c ../describe.c
            program/bytes.c program/dwarf.c program/elf.c program/line_table.c program/load.c
            program/probes.c program/program.c program/rows.c program/sites.c
            judge/causes.c judge/examples.c judge/fit.c judge/match.c judge/places.c judge/resolve.c
            judge/shifts.c judge/usable.c judge/walk.c)
find_library(SPROF42_LIBDW dw REQUIRED)
find_library(SPROF42_LIBELF elf REQUIRED)
target_link_libraries(sprof42_program PUBLIC sprof42_support ${SPROF42_LIBDW} ${SPROF42_LIBELF})
