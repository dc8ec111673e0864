"""Debian's GCC. The other releases are in test_downloaded.py."""
import support
from peers import test_gcc_cases


class Gcc12(test_gcc_cases.Cases):
    release = 12


support.main()
