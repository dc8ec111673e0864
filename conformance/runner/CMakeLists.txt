add_library(sprof42_runner STATIC
            baseline.c change.c compat.c conform.c generate.c html.c ids.c judge.c manifest.c
            meaning.c outcome.c pool.c random.c rebuild.c record.c report.c session.c settings.c
            shrink.c subject.c table.c trials.c words.c)
target_include_directories(sprof42_runner PUBLIC ${PROJECT_SOURCE_DIR}/conformance)
target_link_libraries(sprof42_runner PUBLIC sprof42_support)
target_link_libraries(sprof42 PRIVATE sprof42_runner)

# The command finds the suite relative to itself, so an installed copy can be moved. A link makes
# the same relative path work in the build tree.
file(RELATIVE_PATH suite ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sprof42/vectors)
target_compile_definitions(sprof42_runner PRIVATE SUITE_FROM_PROGRAM="${suite}")
cmake_path(SET link NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${suite})
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${link} within_build)
if(within_build)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/vectors ${link} SYMBOLIC)
endif()

if(SPROF42_TESTS)
  foreach(name compat conform generate limits)
    sprof42_python_test(runner-${name} tests/test_${name}.py)
  endforeach()
  # These spend their time starting subjects.
  sprof42_python_test(runner-docs tests/test_docs.py peer)
  sprof42_python_test(runner-itself tests/test_itself.py peer)
endif()
