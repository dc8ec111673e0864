sprof42_python_test(spec test_spec.py)
sprof42_python_test(spec-converting test_converting.py)
