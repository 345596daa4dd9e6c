# Every pass that draws a mesh gets this group.
format: 1
groups:
  mg_skinning:
    keywords: [multi_compile: [_, SKINNING_ON]]
options:
  noskinning: {remove: [SKINNING_ON]}
