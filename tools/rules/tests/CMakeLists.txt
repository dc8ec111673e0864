sprof42_python_test(rules test_rules.py)
