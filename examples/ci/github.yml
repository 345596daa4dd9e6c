# A GitHub Actions workflow: four shards, then one job that merges their caches and writes the
# output. Replace the image with one of yours that holds matgen; every job must run the same build.
name: shaders
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    container: registry.example.com/tools/matgen
    continue-on-error: true # the last job compiles what a lost shard left, and reports any error
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: matgen-cache
          key: matgen-${{ github.sha }}
          restore-keys: matgen-
      - run: matgen build --shard ${{ matrix.shard }}/${{ strategy.job-total }} --cache matgen-cache
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: matgen-cache/cache.db
          retention-days: 1

  assemble:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: registry.example.com/tools/matgen
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: matgen cache merge shards/* --cache matgen-cache || true
      - run: matgen build --cache matgen-cache
      - run: matgen cache gc --max-age 14d --cache matgen-cache
      - uses: actions/cache/save@v4
        with:
          path: matgen-cache
          key: matgen-${{ github.sha }}
      - uses: actions/upload-artifact@v4
        with:
          name: shaders
          path: matgen-out
