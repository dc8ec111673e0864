# A file for each program, so that only the tests of a missing one are skipped.
foreach(peer llvm_3_8 llvm_old llvm_14 llvm_22 clang_14 clang_22 autofdo gcc_12)
  sprof42_python_test(peer_${peer} test_${peer}.py peer)
endforeach()
