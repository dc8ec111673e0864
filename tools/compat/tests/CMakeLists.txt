add_executable(converter converter.c)
target_link_libraries(converter PRIVATE sprof42::static)
set_target_properties(converter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

sprof42_c_test(compat-levels test_levels.c LIBRARIES sprof42_compat)
sprof42_python_test(compat test_compat.py)
sprof42_python_test(compat-gate test_compat_gate.py)
sprof42_python_test(compat-stored test_compat_stored.py)
sprof42_python_test(compat-effects test_compat_effects.py)
sprof42_python_test(compat-sizes test_compat_sizes.py peer slow)
sprof42_python_test(compat-recipes test_compat_recipes.py peer)
sprof42_python_test(compat-changes test_compat_changes.py slow)

# All of them use the runner's fixtures.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/tools/runner/tests)
