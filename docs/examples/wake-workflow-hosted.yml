# gh wake init --hosted writes this to .github/workflows/wake.yml, with OWNER filled in and the tag's commit.
name: wake

on:
  schedule:
    - cron: "23 * * * *" # off the hour, when GitHub drops the fewest runs
  issue_comment:
    types: [created]
  issues:
    types: [opened, reopened, closed, assigned, unassigned, labeled, unlabeled, milestoned]
  pull_request:
    types: [opened, reopened, closed, ready_for_review, review_requested]
  pull_request_review:
    types: [submitted]
  workflow_dispatch:

permissions: {}

jobs:
  tick:
    name: Tick
    if: >-
      !startsWith(github.event_name, 'pull_request')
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
      actions: write # starts the worker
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

  # A job of these events is a check on the pull request, where a tick that
  # failed or was cancelled would count against it. So they only ask for one.
  relay:
    name: Ask for a tick
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-slim
    timeout-minutes: 2
    permissions:
      actions: write # starts this workflow
    steps:
      - continue-on-error: true # Dependabot's token may not
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ github.event.repository.default_branch }}
        run: gh api "repos/$GITHUB_REPOSITORY/actions/workflows/wake.yml/dispatches" -f ref="$BRANCH"
