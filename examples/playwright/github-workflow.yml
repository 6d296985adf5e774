# Copy to .github/workflows/. Each shard writes a blob, and one job merges the blobs into reports.
name: Heists
on: [pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npx playwright test --shard=${{ matrix.shard }}/2 --reporter=dot,blob
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: blob-${{ matrix.shard }}
          path: blob-report

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: blob-*
          merge-multiple: true
          path: blobs
      # This also writes the job summary, and pins each failure to its line in the pull request.
      - run: npx playwright merge-reports --config=playwright.config.ts blobs
      - uses: actions/upload-artifact@v4
        with:
          name: buttonheist-report
          path: buttonheist-report
