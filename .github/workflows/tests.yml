# The library's and the commands' tests, on each system and at both ends of the declared versions.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  library:
    name: ${{ matrix.os }}, ${{ matrix.versions.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        versions:
          - { name: lowest, python: "3.11", pins: "-c tests/lowest.txt" }
          - { name: newest, python: "3.14", pins: "" }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.versions.python }}
          cache: pip
      - run: python -m pip install ${{ matrix.versions.pins }} -e ".[test]"
      - run: python -m pytest -n auto --dist loadscope @tests/library.txt
        env:
          OMP_NUM_THREADS: 1
          OPENBLAS_NUM_THREADS: 1
          PYTHONWARNDEFAULTENCODING: 1
          PYTHONWARNINGS: ignore::EncodingWarning
