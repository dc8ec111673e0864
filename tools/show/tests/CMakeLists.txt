sprof42_python_test(show test_show.py)
sprof42_python_test(show_find test_find.py)
sprof42_python_test(show_model test_model.py)
