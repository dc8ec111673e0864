add_library(sprof42_compat STATIC
            approvals.c bytes.c causes.c change.c digest.c gate.c levels.c listings.c reading.c
            record.c reports.c shrink.c side.c summary.c verdict.c)
# It borrows the tsv and html reports from `conform`.
target_link_libraries(sprof42_compat PUBLIC sprof42_runner_shared
                                     PRIVATE sprof42_conform sprof42_listing)

if(SPROF42_TESTS)
  add_executable(converter ../tests/converter.c)
  target_link_libraries(converter PRIVATE sprof42::static)
  set_target_properties(converter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

  sprof42_python_test(runner-compat ../tests/test_compat.py)
  sprof42_python_test(runner-compat-gate ../tests/test_compat_gate.py)
  sprof42_python_test(runner-compat-stored ../tests/test_compat_stored.py)
  sprof42_python_test(runner-compat-recipes ../tests/test_compat_recipes.py peer)
  sprof42_python_test(runner-compat-changes ../tests/test_compat_changes.py slow)
endif()
