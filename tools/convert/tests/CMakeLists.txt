sprof42_python_test(convert test_convert.py)
sprof42_python_test(convert_remap test_remap.py)
sprof42_python_test(convert_trim test_trim.py)
sprof42_python_test(convert_llvm test_llvm.py peer)
