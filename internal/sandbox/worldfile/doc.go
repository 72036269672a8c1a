// Package worldfile reads and checks a world: the JSON that says what exists when the sandbox starts.
//
// [World] has the keys. They follow these rules:
//
//   - An unknown key, or a reference to something missing, is an error.
//   - With now, every time shifts so that now is the moment of loading. Dates shift by whole days.
//   - With lag, a merge closes its issues so many seconds later, and a parent's summary misses a new or closed
//     sub-issue for as long. With pullsOff, every REST route of pull requests is 404. With noDrafts, none can be a
//     draft.
//   - Left out, state is OPEN, author is the viewer, createdAt is 30 days ago and pushedAt is createdAt.
//   - A login that is not listed is a stranger, and ghost is a deleted account. The owner is an organization unless it
//     is a listed user. A role holds for every repository and project.
//   - A noProjects user gets no projects in a list and NOT_FOUND for one by number or id. If it is also a bot, it is a
//     workflow's GITHUB_TOKEN: 1,000 requests an hour and no role in others.
//   - A noActions user's token lacks the permission actions, so it cannot dispatch, read a job's log, or see a private
//     check's workflow. A noChecks user's is fine-grained, and sees no private check run. A noStatuses user's sets no
//     status.
//   - A user with scopes has a classic token. Only read:project, project and workflow are enforced.
//   - Neither such a token without workflow nor a workflow's token can push a change to a workflow, to any ref.
//   - actions holds the settings for a workflow's token. With noPulls it may not open or approve pull requests.
//   - A bot is an App: /user is 403, it has no role in the permission API, and it cannot be assigned.
//   - enterprise is a version of Enterprise Server, from "3.14" on. The fields, arguments and routes for sub-issues,
//     dependencies, assigned bots and issue fields are then refused until the version that has them. With --no-limits,
//     /rate_limit is 404. The addresses stay the same.
//   - With the bot copilot-swe-agent among the users, Copilot can be assigned, but not by a bot. REST calls it and
//     copilot-pull-request-reviewer both Copilot, and agentAssignment needs the GraphQL-Features header.
//   - files are on main; one that starts with #! is executable. releases go from oldest to newest.
//   - A pull request gets a real branch and a push in the activity feed. checks and conflicting describe that commit,
//     so a new push clears both. checkLog is its check's log. A review older than pushedAt is of an earlier commit.
//   - runs are those of workflows for that commit. A job whose name comes again was re-run, and the rollup keeps both.
//     A run with a state has no jobs, and is in no rollup.
//   - The viewer has applied the labels and assignees, at createdAt.
//   - A push that breaks a ruleset fails with GH013. No branches means all. requiredChecks (or checks) and upToDate
//     bring the rule required_status_checks, and approvals and mergeMethods bring pull_request. With classic it is a
//     branch protection rule, which the API of rulesets does not list.
//   - Every file in .github/workflows is an active workflow that has never run, unless workflows says otherwise. Left
//     out, a run's event is schedule and its conclusion is success.
package worldfile
