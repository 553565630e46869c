# Builds the wheel and the tarball, and keeps them with the run. It publishes nothing.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # What is built on a newer system does not run on glibc 2.35.
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build the wheel
        run: scripts/build-wheel dist
      - name: Build the tarball
        run: cpack --config build/CPackConfig.cmake -B build/packages && mv build/packages/*.tar.gz dist
      - name: Install the wheel and use it
        run: scripts/install-packages test && grader/tests/install/wheel.sh dist/*.whl
      - uses: actions/upload-artifact@v6
        with:
          name: release-${{ runner.arch }}
          path: dist
          if-no-files-found: error
