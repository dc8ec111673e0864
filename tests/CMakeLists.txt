sprof42_python_test(promises promises/test_promises.py)
sprof42_python_test(promises_interface promises/test_interface.py)
sprof42_python_test(structure structure/test_structure.py)

add_subdirectory(spec)
add_subdirectory(peers)
