- id: sprof42-check
  name: sprof42 check
  description: Check LLVM sample profiles. Needs sprof42 on the PATH.
  entry: sprof42 check
  args: [--]
  language: system
  files: \.(afdo|prof|proftext)$
