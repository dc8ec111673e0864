sprof42_c_test(program_base test_base.c LIBRARIES sprof42_program)
