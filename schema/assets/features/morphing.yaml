# Every pass that draws a mesh gets this group.
format: 1
groups:
  mg_morphing:
    keywords: [multi_compile: [_, MORPHING_ON]]
options:
  nomorphing: {remove: [MORPHING_ON]}
