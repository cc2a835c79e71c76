name: Newest versions and other systems

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}, ${{ matrix.versions }} versions
    strategy:
      fail-fast: false
      matrix:
        # One thing differs from the usual test in each job, so that a failure names its cause.
        include:
          - {os: ubuntu-latest, python: "3.x", versions: newest}
          - {os: windows-latest, python: "3.11", versions: pinned}
          - {os: macos-latest, python: "3.11", versions: pinned}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.versions == 'newest'
        run: python -m pip install --upgrade --upgrade-strategy eager -e ".[dev]"
      - if: matrix.versions == 'pinned'
        run: python -m pip install -c constraints.txt -e ".[dev]"
      - run: python -m pip list
      - run: python -m pytest -n auto --dist loadfile
