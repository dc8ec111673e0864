# fuzz_llvm, linked with the LLVM that SPROF42_LLVM_CONFIG describes.
enable_language(CXX)

function(ask_llvm_config variable)
  execute_process(COMMAND ${SPROF42_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer NATIVE_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_flags --cxxflags)
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_folder --libdir)
ask_llvm_config(llvm_libraries --libs --system-libs profiledata core)

add_library(sprof42_llvm_reader OBJECT EXCLUDE_FROM_ALL llvm/reader.cpp)
set_target_properties(sprof42_llvm_reader PROPERTIES COMPILE_OPTIONS "${llvm_flags}") # in place of C's
target_include_directories(sprof42_llvm_reader SYSTEM PRIVATE ${llvm_headers})
target_link_directories(sprof42_llvm_reader INTERFACE ${llvm_folder})
target_link_libraries(sprof42_llvm_reader PUBLIC sprof42::static ${llvm_libraries})

add_harness(llvm llvm/harness.c)
target_link_libraries(fuzz_llvm PRIVATE sprof42_llvm_reader)
