// Package sandbox is a stand-in for GitHub on loopback: REST, GraphQL and
// git over one in-memory [World]. Tests begin with [Start]; the sandbox
// command is [Run].
//
// It is as strict as GitHub where it serves something, and answers 501 where
// it does not, so that a client which passes here has not leaned on a fake.
//
// # Inside
//
// A token is a login, and a request without one is anonymous. POST /_sandbox/token with {"app":"LOGIN"} gives a bot a
// token that lasts an hour. The command gets these variables:
//
//   - GITHUB_API_URL, GITHUB_SERVER_URL, GITHUB_GRAPHQL_URL: http://127.0.0.1:PORT, the last with /graphql.
//   - GH_REPO: the world's repository. Its remote is $GITHUB_SERVER_URL/$GH_REPO.git.
//   - GH_HOST, HTTP_PROXY, NO_PROXY: lead gh to the sandbox as github.localhost. The proxy refuses every other host.
//   - GIT_CONFIG_GLOBAL: an identity, and a credential helper that reads GH_TOKEN.
//   - HOME, GH_CONFIG_DIR, XDG_*_HOME: empty folders. Variables such as GOPATH and RUSTUP_HOME keep your toolchains in
//     reach.
//   - PATH: starts with the running gh-wake, and a systemctl, launchctl or schtasks that refuses every call. Its
//     systemd-inhibit and caffeinate only run their command, and on Windows WAKE_STAY_AWAKE is off.
//
// Inherited GH_*, GITHUB_*, GIT_*, WAKE_*, INPUT_* and ACTIONS_* variables are dropped, apart from those for tracing
// and paging. So are CLAUDE_CONFIG_DIR and CODEX_HOME. hooks and uninstall therefore change only the sandbox's own
// files, and service install fails.
//
// Except on Windows, a wrapper around gh makes gh wake work and lets gh pr recognise the remote. Without it, as under
// Env, give gh pr create a --head, and other gh pr commands a number.
//
// # Time and faults
//
// The clock runs with real time, and POST /_sandbox/advance with {"by":"3h"} moves it on. POST /_sandbox/fault injects
// a fault with the keys below, and with {} clears all.
//
//   - match: a regular expression for the path (without its query string) or the GraphQL query. Git's paths count.
//   - status, count: the answer (502), and how many requests get it (1).
//   - after: apply the request, then fail its answer.
//   - retryAfter: seconds for Retry-After. With 403 or 429 the answer is a secondary rate limit.
//   - message: replaces the error's message.
//   - empty, spare: in place of an error, the GraphQL connection of that name has no entries, but for the first spare
//     times that an answer holds it.
//
// POST /_sandbox/log with {"job":ID,"text":"…"} gives the check run of that id a log, as if it were a job of Actions.
//
// # Merging
//
//   - Each method leaves its own history. A squash or rebase makes new commits, and a rebase is refused if one of them
//     conflicts.
//   - A draft, a conflict, a wrong sha and a method that is not allowed are refused. So is whatever breaks a ruleset: a
//     required check that has not passed on that very head, too few approvals by writers, a request for changes that
//     its author has not withdrawn and nobody has dismissed, a branch that is behind, or restricted updates.
//   - Whoever may bypass a ruleset merges past it, although mergeStateStatus says BLOCKED or BEHIND.
//   - mergeStateStatus is UNKNOWN to the first read after the head or the base has moved, and mergeable after the base
//     has.
//   - Under merge_queue a plain merge is refused. Each entry is built on the one before it, as a branch under
//     gh-readonly-queue/. It merges in its turn once the required checks have passed on that commit. Where none is
//     required, it merges when the clock is advanced, or after a minute.
//   - An entry leaves the queue if its head moves, it conflicts, a required check fails, or its checks take over an
//     hour. One that a workflow's token has queued never gets its checks.
//   - A pull request whose head reaches its base in another way counts as merged, and closes no issue. Closing keywords
//     count only on main. Deleting a branch closes the pull requests that go into it.
//
// # Differences from GitHub
//
//   - There is no search, so gh pr status and gh issue list --label fail. There are no teams, issue fields, webhooks or
//     pending reviews, and no limit on concurrent requests.
//   - Nothing runs by itself. A dispatched workflow only shows in the log, an assigned Copilot opens no pull request,
//     and closing an issue does not move its card.
//   - Without lag, every write is visible at once.
//   - There is no auto-merge, no native stack and no merge-async. A push dismisses no approval, and a required linear
//     history binds merges but not pushes. The merge queue is offered to a person's repository too.
//   - GitHub's words are not known for a revert that conflicts, for the merge queue's refusals, and for some rules'
//     refusals.
//   - No push is scanned for secrets, and no rule asks for signatures.
//   - Any writer may create a check run, not only an App.
//   - A cursor is a position, so a list that changes between pages can skip or repeat an entry.
//   - Without --schema, a misspelt field answers 501 and a fragment on a misspelt type matches nothing. With it, only
//     an unknown field, argument or type is refused in GitHub's words.
package sandbox
