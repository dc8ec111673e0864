add_library(sprof42_compat STATIC causes.c change.c gate.c record.c shrink.c)
# It borrows the tsv and html reports from `conform`.
target_link_libraries(sprof42_compat PUBLIC sprof42_runner_shared PRIVATE sprof42_conform)

if(SPROF42_TESTS)
  sprof42_python_test(runner-compat ../tests/test_compat.py)
endif()
