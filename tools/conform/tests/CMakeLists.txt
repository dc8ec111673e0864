foreach(name checker conform export judging matrix page reports stored)
  sprof42_python_test(conform-${name} test_${name}.py)
endforeach()
sprof42_python_test(conform-discriminators test_discriminator_subjects.py)
sprof42_python_test(conform-discriminator-table test_discriminator_table.py)
sprof42_python_test(conform-json-outputs test_json_outputs.py)
sprof42_python_test(producers test_producer.py)
sprof42_python_test(producers-verdicts test_producer_verdicts.py)
# These spend their time starting subjects.
sprof42_python_test(conform-docs test_docs.py peer)
sprof42_python_test(conform-itself test_itself.py peer)
sprof42_python_test(conform-expectations test_expectations.py slow)
sprof42_python_test(conform-lit test_lit.py peer slow)
sprof42_python_test(conform-lit-whole test_lit_whole.py peer slow)
sprof42_python_test(conform-stored-whole test_stored.py slow)
set_property(TEST conform-stored-whole APPEND PROPERTY ENVIRONMENT SPROF42_WHOLE_SUITE=1)
sprof42_python_test(producers-real test_producer_peers.py peer slow)

# All of them use the runner's fixtures.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/tools/runner/tests)
