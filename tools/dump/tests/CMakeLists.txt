sprof42_python_test(assembler test_assembler.py)
sprof42_python_test(dump test_dump.py)
