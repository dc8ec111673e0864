"""Runs the cases of this folder in one process, so that each program is built once."""
import support
from counting_cases import Counting  # noqa: F401
from judging_cases import Contradictions, WithBranchRecords, WithoutBranchRecords  # noqa: F401
from recording_cases import Lists, Script  # noqa: F401

if __name__ == "__main__":
    support.main()
