# A GitHub Actions workflow that comments on each pull request with what it changed, keeps the HTML
# report, and fails on the budgets of the project's profile `ci`. Replace the image with one of yours
# that holds matgen, git and gh. Both builds share one cache, so the second compiles only the change.
# Without byte budgets, both `matgen build` lines can go.
name: shader budgets
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  report:
    runs-on: ubuntu-latest
    container: registry.example.com/tools/matgen
    env:
      MATGEN_CACHE: ../matgen-cache
    steps:
      - uses: actions/checkout@v4
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
      - uses: actions/checkout@v4
        with:
          path: head
      - name: Measure the base
        working-directory: base
        continue-on-error: true # a pull request may be what mends it
        run: |
          matgen build -q || true
          matgen report --json --no-budgets > ../baseline.json
      - name: Check the budgets
        working-directory: head
        run: |
          status=0
          matgen build -q || status=$?
          matgen report --profile ci --baseline ../baseline.json \
            --html ../report.html --markdown > ../report.md || status=$?
          cat ../report.md >> "$GITHUB_STEP_SUMMARY"
          exit $status
      - name: Comment
        # The token of a pull request from a fork cannot write; it has the job's summary.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          gh pr comment "$NUMBER" --body-file report.md --edit-last ||
            gh pr comment "$NUMBER" --body-file report.md
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shader-report
          path: report.html
