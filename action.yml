name: sprof42 check
description: Check LLVM sample profiles (AutoFDO) and annotate what is wrong with them.
inputs:
  files:
    description: The profiles, as one path or glob on each line. A line that matches nothing fails.
    required: true
  options:
    description: More options for `sprof42 check`, separated by white space, such as `--strict --for llvm-22`.
    default: ''
  binary:
    description: The ELF program that the profiles are for.
    default: ''
  command:
    description: The path of an installed sprof42. Without it the action builds one, on Debian or Ubuntu.
    default: ''
runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so that no shell ever parses them.
    - shell: bash
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_COMMAND: ${{ inputs.command }}
      run: '"$GITHUB_ACTION_PATH/tools/share/run-action"'
