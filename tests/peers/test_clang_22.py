"""clang 22 applies what `convert --for llvm-22` writes."""
import support
from peers import test_clang_cases


class Clang22(test_clang_cases.Cases):
    release = 22


support.main()
