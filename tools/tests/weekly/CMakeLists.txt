sprof42_python_test(weekly_base test_base.py)
sprof42_python_test(weekly_page test_page.py)
