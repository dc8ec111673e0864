add_subdirectory(support)
add_subdirectory(fit)

add_executable(sprof42
               main.c check.c convert.c diff.c info.c locate.c merge.c probe.c rules.c show.c writing.c
               compat.c conform.c generate.c check/report.c check/selection.c)
target_link_libraries(sprof42 PRIVATE sprof42_program sprof42_runner)

# The work of `diff --similarity`, of trimming and of `show`, and what they share.
target_sources(sprof42 PRIVATE
               drift/builds.c drift/census.c drift/drift.c drift/report.c drift/similarity.c drift/survey.c
               samples/keys.c samples/pattern.c samples/thresholds.c samples/weights.c
               show/bodies.c show/choose.c show/find.c show/names.c show/search.c
               trim/copy.c trim/flatten.c trim/trim.c)
target_include_directories(sprof42 SYSTEM PRIVATE ${SPROF42_XXHASH_INCLUDE})

install(TARGETS sprof42 RUNTIME)
install(FILES share/sprof42.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/completion.bash RENAME sprof42
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES share/check-report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/sprof42)

add_subdirectory(listing)
