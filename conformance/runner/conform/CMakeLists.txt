add_library(sprof42_conform STATIC
            checker.c discriminators.c document.c expectation.c html.c html_failures.c html_views.c
            judge.c lit.c matrix.c notes.c reports.c table.c)
find_library(SPROF42_LIBJSON_C json-c REQUIRED)
target_link_libraries(sprof42_conform PUBLIC sprof42_runner_shared PRIVATE ${SPROF42_LIBJSON_C})

if(SPROF42_TESTS)
  foreach(name checker conform matrix stored)
    sprof42_python_test(runner-${name} ../tests/test_${name}.py)
  endforeach()
  sprof42_python_test(runner-discriminators ../tests/test_discriminator_subjects.py)
  # These spend their time starting subjects.
  sprof42_python_test(runner-itself ../tests/test_itself.py peer)
  sprof42_python_test(runner-expectations ../tests/test_expectations.py slow)
  sprof42_python_test(runner-lit ../tests/test_lit.py peer slow)
  sprof42_python_test(runner-lit-whole ../tests/test_lit_whole.py peer slow)
endif()
