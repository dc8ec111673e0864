sprof42_python_test(spec test_spec.py)
