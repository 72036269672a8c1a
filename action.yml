name: gh-wake
description: Wake idle AI coding agents when the backlog has work for them.
branding:
  icon: sunrise
  color: orange

inputs:
  token:
    description: Reads the repository and pushes the state branch.
    default: ${{ github.token }}
  project-token:
    description: Reads and moves the cards of a Project, which the workflow's own token never can. Not needed for the milestone and issues sources.
    default: ""
  targets:
    description: The agents that may be woken, separated by commas. By default those of .github/wake.yml.
    default: ""
  dry-run:
    description: Decide, and change nothing.
    default: "false"

outputs:
  woken:
    description: The agents that got a pulse, separated by commas.
    value: ${{ steps.tick.outputs.woken }}
  pulses:
    description: The new pulses, as a JSON list of {id, agent, type, item}.
    value: ${{ steps.tick.outputs.pulses }}
  committed:
    description: Whether the state branch got a commit, true or false.
    value: ${{ steps.tick.outputs.committed }}
  release:
    description: The title of the current release. Empty if the backlog could not be read.
    value: ${{ steps.tick.outputs.release }}
  open-pr-count:
    description: The number of open pull requests. Empty if unknown.
    value: ${{ steps.tick.outputs.open-pr-count }}
  unassigned-count:
    description: The number of items that can be picked up. Empty if unknown.
    value: ${{ steps.tick.outputs.unassigned-count }}

runs:
  using: composite
  steps:
    - name: Build gh-wake
      shell: bash
      env:
        GOTOOLCHAIN: auto
      run: |
        if ! command -v go >/dev/null; then
          echo "::error::gh-wake is built from source and needs Go; use ubuntu-latest, or add actions/setup-go before it"
          exit 1
        fi
        cd "$GITHUB_ACTION_PATH"
        go build -buildvcs=false -o "$RUNNER_TEMP/gh-wake-bin/" ./cmd/gh-wake

    - name: Tick
      id: tick
      # bash hands on a variable with a hyphen in its name; sh drops it.
      shell: bash
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PROJECT-TOKEN: ${{ inputs.project-token }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_DRY-RUN: ${{ inputs.dry-run }}
      run: '"$RUNNER_TEMP/gh-wake-bin/gh-wake" action'
