"""Makes this folder a test suite of its own. Within LLVM's tests, delete this file."""
import os
import resource
import sys

import lit.formats  # type: ignore

config, lit_config = globals()["config"], globals()["lit_config"]  # lit provides these
config.name = "SampleProfileConformance"
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)

# llvm-profdata, FileCheck and not come from --path, then from beside lit, then from PATH.
beside_lit = os.path.dirname(os.path.realpath(sys.argv[0]))
config.environment["PATH"] = os.pathsep.join([*lit_config.path, beside_lit, config.environment["PATH"]])
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"

# Some vectors claim huge sizes. The limit makes their results the same on every machine.
# A sanitizer build needs -Dmax_memory=none.
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if lit_config.params.get("max_memory") != "none":
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
