# What `conform` and `compat` share. Each folder uses only those that are listed before it.
add_library(sprof42_runner_shared STATIC
            process/outcome.c process/pool.c process/subject.c process/words.c
            stored/baseline.c stored/ids.c stored/manifest.c
            profiles/meaning.c profiles/random.c profiles/rebuild.c
            run/run.c run/settings.c run/trials.c
            report/details.c report/json.c report/junit.c report/report.c report/text.c)
target_include_directories(sprof42_runner_shared PUBLIC ${PROJECT_SOURCE_DIR}/conformance)
target_link_libraries(sprof42_runner_shared PUBLIC sprof42_support)

# The command finds the suite relative to itself, so an installed copy can be moved. A link makes
# the same relative path work in the build tree.
file(RELATIVE_PATH suite ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sprof42/vectors)
target_compile_definitions(sprof42_runner_shared PRIVATE SUITE_FROM_PROGRAM="${suite}")
cmake_path(SET link NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${suite})
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${link} within_build)
if(within_build)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/vectors ${link} SYMBOLIC)
endif()

if(SPROF42_TESTS)
  foreach(name generate limits)
    sprof42_python_test(runner-${name} tests/test_${name}.py)
  endforeach()
  # This spends its time starting subjects.
  sprof42_python_test(runner-docs tests/test_docs.py peer)
endif()

add_subdirectory(conform)
add_subdirectory(compat)

add_library(sprof42_runner INTERFACE)
target_link_libraries(sprof42_runner INTERFACE sprof42_compat sprof42_conform)
