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
  copilot-token:
    description: A user's token that assigns issues to Copilot, which the workflow's own token never can. Only for an agent with the adapter copilot.
    default: ""
  targets:
    description: The agents that may be woken, separated by commas. By default those of .github/wake.yml.
    default: ""
  dry-run:
    description: Decide, and change nothing.
    default: "false"
  agent:
    description: In a worker workflow, the hosted agent whose turn this run is. Pass on the workflow's input of that name.
    default: ""
  pulse:
    description: In a worker workflow, the pulse that this run takes. Pass on the workflow's input of that name.
    default: ""
  adapter:
    description: How the worker drives its command, such as exec, claude, codex or acp. The page docs/agents.md has them all.
    default: exec
  command:
    description: The worker's program and its arguments, as a JSON list such as ["claude", "--model", "opus"]. No shell reads it.
    default: ""
  permissions:
    description: How the worker's agent runs. With workspace it is confined and has no token. With settings or bypass it has the job's.
    default: workspace
  read:
    description: Paths that a confined agent may also read, one on each line.
    default: ""
  write:
    description: Paths that a confined agent may also write, one on each line.
    default: ""
  env:
    description: Names of this step's variables that a confined agent also gets, one on each line. A harness that gh-wake knows gets its model's key without this.
    default: ""
  host:
    description: Local or private hosts that a confined agent may reach, as HOST or HOST:PORT, one on each line.
    default: ""
  network:
    description: What a confined agent may reach, either open for the internet, or listed for only its model and the hosts above.
    default: ""
  setup:
    description: Commands that prepare the worker's workspace, one JSON list on each line.
    default: ""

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
  outcome:
    description: How the worker's turn ended. Empty if there was nothing to do.
    value: ${{ steps.tick.outputs.outcome }}
  item:
    description: The item of the worker's turn, as owner/repo#12.
    value: ${{ steps.tick.outputs.item }}

runs:
  using: composite
  steps:
    - name: Download or build gh-wake
      id: find
      shell: bash
      env:
        # In a composite action this is empty everywhere but here.
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/install.sh"

    - name: Run gh-wake
      id: tick
      # bash hands on a variable with a hyphen in its name; sh drops it.
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PROJECT-TOKEN: ${{ inputs.project-token }}
        INPUT_COPILOT-TOKEN: ${{ inputs.copilot-token }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_DRY-RUN: ${{ inputs.dry-run }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_PULSE: ${{ inputs.pulse }}
        INPUT_ADAPTER: ${{ inputs.adapter }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PERMISSIONS: ${{ inputs.permissions }}
        INPUT_READ: ${{ inputs.read }}
        INPUT_WRITE: ${{ inputs.write }}
        INPUT_ENV: ${{ inputs.env }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_SETUP: ${{ inputs.setup }}
      # A cancelled run signals only the step's own process.
      run: exec "$BINARY" action
