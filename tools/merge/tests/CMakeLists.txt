sprof42_python_test(merge test_merge.py)
sprof42_python_test(merge_builds test_builds.py)
