# gh wake init --hosted writes this to .github/workflows/wake-worker.yml, with OWNER filled in and the tag's commit.
name: wake-worker
run-name: ${{ inputs.agent }} takes pulse ${{ inputs.pulse }}

# A tick starts this for each turn of a hosted agent. Only one run can take a
# pulse, so starting it twice does no harm.
on:
  workflow_dispatch:
    inputs:
      agent:
        description: The agent
        required: true
      pulse:
        description: The id of its pulse
        required: true

permissions: {}

jobs:
  turn:
    name: Turn
    runs-on: ubuntu-latest
    timeout-minutes: 105 # keep it above limits.turn, which is 90m
    # These are gh-wake's. The agent is confined, and holds no token.
    permissions:
      contents: write # the state branch, and the agent's branch
      issues: write # the agent's comments
      pull-requests: write # its pull requests and reviews
      checks: read # failed checks
      statuses: write # the same from outside Actions, and wake/proof
      actions: write # starts the next turn, and reads the logs of failed checks
    steps:
      # Ubuntu keeps bubblewrap from its namespaces. A hosted runner is thrown
      # away, so that limit can go. Prepare a runner of your own by hand.
      - name: Install bubblewrap
        if: runner.environment == 'github-hosted'
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes --no-install-recommends bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      # Install what your tests need here too. gh-wake makes the checkout.
      - run: npm install --global @anthropic-ai/claude-code@2.1.358 # the version that gh-wake is tested with
      - uses: OWNER/gh-wake@v1.0.0 # zizmor: ignore[unpinned-uses] a commit's hash is safer
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env] every run needs it
        with:
          agent: ${{ inputs.agent }}
          pulse: ${{ inputs.pulse }}
          adapter: claude
          command: '["claude"]'
          permissions: workspace # it may run anything, inside its confinement
          # What it may reach besides, one on each line:
          # read: /opt/fixtures
          # write: /mnt/cache
          # env: DATABASE_URL # a variable of this step
          # host: localhost:5432 # a service of this job
          # network: listed # only its model and those hosts
          # The workflow's own token can never read Projects.
          project-token: ${{ secrets.WAKE_PROJECT_TOKEN }} # zizmor: ignore[secrets-outside-env] every run needs it
