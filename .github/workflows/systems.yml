# Builds matgen on each system, and runs its archive on the examples with no library installed.
name: systems
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git make ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: make test WERROR=1 && make dist
      - uses: actions/upload-artifact@v4
        with: {name: linux, path: build/matgen-*.tar.gz}

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with: {msystem: UCRT64, install: make zip}
      - run: make deps && make -j4 dist
      - uses: actions/upload-artifact@v4
        with: {name: windows, path: build/matgen-*.zip}

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install dylibbundler
      - run: make deps && make -j4 dist
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: build/matgen-*.tar.gz}

  archives:
    needs: [linux, windows, macos]
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: linux, runner: ubuntu-latest}
          - {system: windows, runner: windows-latest}
          - {system: macos, runner: macos-latest}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.system }}
      - run: if [ "$RUNNER_OS" = Windows ]; then unzip -q matgen-*.zip; else tar -xzf matgen-*.tar.gz; fi
      - run: |
          cd matgen-*/share/doc/matgen
          ../../../bin/matgen build examples --emit files,pack,header
          ../../../bin/matgen build examples --emit files,pack,header --json >again.json
          jq -e '.compiled == 0' again.json
