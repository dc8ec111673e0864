# These tests also import the module that asks the compilers.
function(oracle_test name file)
  sprof42_python_test(${name} ${file} peer ${ARGN})
  set(path ${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/conformance/compilers)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SPROF42_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${path}")
endfunction()

oracle_test(oracle_method test_method.py)
oracle_test(oracle_agreement test_agreement.py slow)
oracle_test(oracle_advice test_advice.py slow)
oracle_test(oracle_kept test_kept.py slow)
oracle_test(oracle_seeds test_seeds.py)
oracle_test(oracle_many_seeds test_many_seeds.py slow)
