add_library(sprof42_conform STATIC html.c judge.c reports.c table.c)
target_link_libraries(sprof42_conform PUBLIC sprof42_runner_shared)

if(SPROF42_TESTS)
  sprof42_python_test(runner-conform ../tests/test_conform.py)
  # This spends its time starting subjects.
  sprof42_python_test(runner-itself ../tests/test_itself.py peer)
endif()
