name: sprof42 check
description: Check LLVM sample profiles (AutoFDO), or gate a change to a tool that reads and writes them.
inputs:
  mode:
    description: '`check` judges profiles. `gate` runs the reader, writer and compatibility gates on a tool.'
    default: check
  files:
    description: The profiles, as one path or glob on each line. A line that matches nothing fails. The mode `check` needs them.
    default: ''
  options:
    description: More options for `sprof42 check`, or for all three gates, separated by white space.
    default: ''
  binary:
    description: The program that the profiles are for. With it, a profile fails unless the compiler will use it.
    default: ''
  min-similarity:
    description: Fail if a profile is less similar than this percentage to its version in the base branch.
    default: ''
  base:
    description: The git revision to compare the profiles with. The default is the pull request's base branch.
    default: ''
  command:
    description: The path of an installed sprof42. Without it the action builds one, on Debian or Ubuntu.
    default: ''
  # The rest are for the mode `gate`, which needs `new`, and `old` or else `--against` in `compat-options`.
  new:
    description: The tool after the change, as a command with {in} and {out}.
    default: ''
  old:
    description: The tool before the change, in the same form.
    default: ''
  new-decode:
    description: A command that writes what the new tool reads in {in}, best as text. A new version of a format needs it.
    default: ''
  old-decode:
    description: The same for the old tool.
    default: ''
  approvals:
    description: The file of approved changes.
    default: ''
  reader:
    description: The command for the reader gate. By default it is `new-decode`, or else `new`.
    default: ''
  writer:
    description: The command for the writer gate. By default it is `new`.
    default: ''
  reader-options:
    description: More options for `sprof42 conform --reader`, such as `--baseline reader.txt`.
    default: ''
  writer-options:
    description: More options for `sprof42 conform --writer`.
    default: ''
  compat-options:
    description: More options for `sprof42 compat`.
    default: ''
runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so that no shell ever parses them.
    - shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_MIN_SIMILARITY: ${{ inputs.min-similarity }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW_DECODE: ${{ inputs.new-decode }}
        INPUT_OLD_DECODE: ${{ inputs.old-decode }}
        INPUT_APPROVALS: ${{ inputs.approvals }}
        INPUT_READER: ${{ inputs.reader }}
        INPUT_WRITER: ${{ inputs.writer }}
        INPUT_READER_OPTIONS: ${{ inputs.reader-options }}
        INPUT_WRITER_OPTIONS: ${{ inputs.writer-options }}
        INPUT_COMPAT_OPTIONS: ${{ inputs.compat-options }}
      run: '"$GITHUB_ACTION_PATH/share/run-action"'
