# What `conform` and `compat` share. Each folder uses only those that are listed before it.
add_library(sprof42_runner_shared STATIC
            process/outcome.c process/pool.c process/subject.c process/words.c
            stored/baseline.c stored/ids.c stored/manifest.c
            profiles/meaning.c profiles/random.c profiles/rebuild.c
            run/run.c run/settings.c run/trials.c
            report/details.c report/json.c report/junit.c report/report.c report/text.c)
target_include_directories(sprof42_runner_shared PUBLIC ${PROJECT_SOURCE_DIR}/conformance)
target_link_libraries(sprof42_runner_shared PUBLIC sprof42_support)

# The command finds the suite relative to itself, so an installed copy can be moved. Links make
# the same relative path work in the build tree.
file(RELATIVE_PATH data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sprof42)
target_compile_definitions(sprof42_runner_shared PRIVATE DATA_FROM_PROGRAM="${data}")
cmake_path(SET folder NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${data})
cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${folder} within_build)
if(within_build)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/vectors ${folder}/vectors SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conformance/matrix/matrix.notes.json
       ${folder}/matrix.notes.json SYMBOLIC)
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
