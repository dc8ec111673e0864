- id: sprof42-check
  name: sprof42 check
  description: Check LLVM sample profiles. Needs sprof42 on the PATH.
  entry: share/pre-commit-hook
  args: [--]
  language: script
  files: \.(afdo|prof|proftext)$
