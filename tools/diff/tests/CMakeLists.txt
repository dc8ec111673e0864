sprof42_python_test(diff test_diff.py)
sprof42_python_test(diff_similarity test_similarity.py)
sprof42_python_test(diff_measure test_measure.py)
