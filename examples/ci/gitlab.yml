# A GitLab pipeline: four shards, then one job that merges their caches and writes the output.
# Replace the image with one of yours that holds matgen; every job must run the same build.
default:
  image: registry.example.com/tools/matgen

shard:
  stage: build
  parallel: 4
  allow_failure: true # the last job compiles what a lost shard left, and reports any error
  cache:
    key: matgen
    paths: [matgen-cache]
    policy: pull
  script:
    - matgen build --shard $CI_NODE_INDEX/$CI_NODE_TOTAL --cache matgen-cache
    - mkdir -p shards && cp matgen-cache/cache.db shards/$CI_NODE_INDEX.db
  artifacts:
    paths: [shards]
    expire_in: 1 day

assemble:
  stage: build
  needs: [shard]
  cache:
    key: matgen
    paths: [matgen-cache]
    policy: push
  script:
    - matgen cache merge shards/* --cache matgen-cache || true
    - matgen build --cache matgen-cache
    - matgen cache gc --max-age 14d --cache matgen-cache
  artifacts:
    paths: [matgen-out]
