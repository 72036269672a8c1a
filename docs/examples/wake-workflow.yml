# Save as .github/workflows/wake.yml, and replace OWNER with where gh-wake is kept.
name: wake

on:
  schedule:
    - cron: "23 * * * *" # off the hour, when GitHub drops the fewest runs
  workflow_dispatch:

permissions: {}

concurrency:
  group: wake

jobs:
  tick:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the state branch
      issues: write # the assignee that mirrors a claim
      pull-requests: read
      checks: read
      statuses: read
    steps:
      - id: wake
        uses: OWNER/gh-wake@v1
        with:
          project-token: ${{ secrets.WAKE_PROJECT_TOKEN }}
      - if: steps.wake.outputs.woken != ''
        env:
          WOKEN: ${{ steps.wake.outputs.woken }}
        run: echo "Woke $WOKEN"
