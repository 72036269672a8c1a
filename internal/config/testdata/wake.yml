repo: acme/app
targets: team            # self, team, subscribers, participants, disabled, or a list of names
agents:
  ada: {login: ada-bot, family: claude, account: max-1, labels: [backend], status: active}
  bo: {family: codex}    # works under its person's login
  cloud: {route: {adapter: workflow, workflow: wake-worker.yml}, slots: 4}
backlog:
  source: project        # project, milestone or issues
  project: auto
  release-field: Milestone
  statuses: [Todo, Ready]
  exclude-labels: [epic]
  trust-label: agent-ok
windows: {active: 3h, idle: 15m, online: 15m, stale: 2h}
limits: {open-prs: 40, turns-per-day: 50, turn: 90m, fruitless-turns: 3}
recall: on
reviews: requested       # or cross-family
