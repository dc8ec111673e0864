sprof42_python_test(probe test_probe.py)
