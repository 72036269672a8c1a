# gh wake init writes this to .github/workflows/wake.yml, with OWNER filled in and the tag's commit.
name: wake

on:
  schedule:
    - cron: "23 * * * *" # off the hour, when GitHub drops the fewest runs
  issue_comment:
    types: [created]
  workflow_dispatch:

permissions: {}

jobs:
  tick:
    name: Tick
    if: >-
      (github.event_name != 'issue_comment' || contains(github.event.comment.body, '/wake'))
      && !startsWith(github.event.comment.body, '<!-- gh-wake:reply -->')
    runs-on: ubuntu-slim
    timeout-minutes: 10
    # A newer run cancels a waiting one, and applies the commands that it missed.
    # The group is the job's, so that other comments cancel nothing.
    concurrency:
      group: wake
    permissions:
      contents: write # the state branch
      issues: write # the assignee that mirrors a claim, and replies to /wake
      pull-requests: write # reactions and replies to /wake
      checks: read # failed checks
      statuses: write # the same from outside Actions, and wake/proof
      actions: read # which workflow a check belongs to
    steps:
      - id: wake
        uses: OWNER/gh-wake@v1.0.0 # zizmor: ignore[unpinned-uses] a commit's hash is safer
        with:
          # The workflow's own token can never read Projects.
          project-token: ${{ secrets.WAKE_PROJECT_TOKEN }} # zizmor: ignore[secrets-outside-env] every run needs it
      - if: steps.wake.outputs.woken != ''
        env:
          WOKEN: ${{ steps.wake.outputs.woken }}
        run: echo "Woke $WOKEN"
