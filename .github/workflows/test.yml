name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The test of the pages skips itself without a browser. This image comes with Chrome.
      - run: google-chrome --version
      - run: make test
      - run: bash .ci/check-wheel "$(mktemp -d)"
