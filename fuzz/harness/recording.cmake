# Not for MemorySanitizer: libelf is not instrumented.
target_link_libraries(fuzz_recording PRIVATE sprof42_program)
