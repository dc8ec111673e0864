add_subdirectory(support)
add_subdirectory(fit)

add_executable(sprof42
               main.c check.c convert.c diff.c info.c locate.c merge.c probe.c rules.c show.c writing.c
               compat.c conform.c generate.c check/report.c check/selection.c)
target_link_libraries(sprof42 PRIVATE sprof42_program sprof42_runner)

install(TARGETS sprof42 RUNTIME)
install(FILES share/sprof42.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completion.bash RENAME sprof42
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES share/check-report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

add_subdirectory(listing)
