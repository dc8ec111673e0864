add_subdirectory(support)

# What --binary and --symbols need. A fuzz harness links it too.
add_library(sprof42_program STATIC check/binary.c check/match.c check/program.c describe.c)
find_library(SPROF42_LIBDW dw)
if(SPROF42_LIBDW)
  target_link_libraries(sprof42_program PRIVATE ${SPROF42_LIBDW})
  target_compile_definitions(sprof42_program PRIVATE HAVE_LIBDW)
else()
  message(STATUS "libdw not found: `check --binary` will not see functions that are always inlined")
endif()
find_library(SPROF42_LIBELF elf REQUIRED)
target_link_libraries(sprof42_program PUBLIC sprof42_support ${SPROF42_LIBELF})

add_executable(sprof42
               main.c check.c convert.c diff.c info.c merge.c probe.c rules.c show.c writing.c
               compat.c conform.c generate.c check/report.c check/selection.c)
target_link_libraries(sprof42 PRIVATE sprof42_program sprof42_runner)

install(TARGETS sprof42 RUNTIME)
install(FILES share/sprof42.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completion.bash RENAME sprof42
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES share/check-report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

add_subdirectory(listing)
