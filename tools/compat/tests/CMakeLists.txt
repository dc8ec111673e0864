add_executable(converter converter.c)
target_link_libraries(converter PRIVATE sprof42::static)
set_target_properties(converter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

add_library(compat_parts STATIC parts.c)
target_link_libraries(compat_parts PUBLIC sprof42_compat ${CMOCKA_LIBRARIES})

# compat_part_test(PART [FUNCTION...]): test_PART.c, which has a stand-in for each FUNCTION.
function(compat_part_test part)
  list(TRANSFORM ARGN PREPEND -Wl,--wrap=)
  sprof42_c_test(compat-part-${part} test_${part}.c LIBRARIES compat_parts ${ARGN})
endfunction()
compat_part_test(bytes)
compat_part_test(causes)
compat_part_test(change subject_run worker_abort)
compat_part_test(compilers compiler_try)
compat_part_test(contrasts)
compat_part_test(damage subject_run)
compat_part_test(feed subject_run workers_run)
compat_part_test(levels)
compat_part_test(reports reports_write)
compat_part_test(shrink change_try workers_run)
compat_part_test(sizes)
compat_part_test(stored)

sprof42_python_test(compat test_compat.py)
sprof42_python_test(compat-gate test_compat_gate.py)
sprof42_python_test(compat-options test_compat_options.py)
sprof42_python_test(compat-stored test_compat_stored.py)
sprof42_python_test(compat-effects test_compat_effects.py)
sprof42_python_test(compat-sizes test_compat_sizes.py peer slow)
sprof42_python_test(compat-recipes test_compat_recipes.py peer)
sprof42_python_test(compat-changes test_compat_changes.py slow)

# All of them use the runner's fixtures.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/tools/runner/tests)
