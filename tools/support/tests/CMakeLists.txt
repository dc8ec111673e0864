sprof42_python_test(support_files test_files.py)
sprof42_python_test(support_options test_options.py)

foreach(topic faults parsers profiles progress series writers)
  sprof42_c_test(support_${topic} test_${topic}.c LIBRARIES sprof42_support)
endforeach()
# The linker sends these calls to the test, which can then make them fail.
foreach(call access close fallocate64 fchown fclose fcntl64 fdopen fflush fstat64 fsync ftruncate64 fwrite
             mkostemp64 mmap64 open64 read realloc rename sendfile64)
  target_link_options(test_support_faults PRIVATE LINKER:--wrap=${call})
endforeach()
target_link_options(test_support_progress PRIVATE LINKER:--wrap=clock_gettime,--wrap=ioctl,--wrap=isatty)
