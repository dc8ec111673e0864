foreach(topic base drift find page trim)
  sprof42_python_test(weekly_${topic} test_${topic}.py)
endforeach()
sprof42_python_test(weekly_llvm test_llvm.py peer)
