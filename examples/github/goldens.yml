# A GitHub Actions workflow for a project whose scenes and goldens are in scenes/. Copy it to
# .github/workflows/, and keep the package that `cpack` made at tools/assay.deb.
name: goldens
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/assay.deb
      - run: assay check scenes --shard ${{ matrix.shard }}/${{ strategy.job-total }} --report shard
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          if-no-files-found: error

  # One report of all the shards. It fails if one of them failed or left no results, so this is the
  # job to require. Its summary has the causes and the cost changes. To accept them, download the
  # report, open index.html, tick the cases, and run the command that it gives in a checkout.
  report:
    needs: check
    if: always()
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/assay.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: >-
          assay merge shards/* --report assay-report --junit assay-report/junit.xml
          --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: assay-report
          path: assay-report
