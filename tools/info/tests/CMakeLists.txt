sprof42_python_test(info test_info.py)
