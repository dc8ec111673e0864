if(SPROF42_TESTS)
  sprof42_python_test(golden test_golden.py)
endif()
