package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
)

// outsideWorld reads a world that is kept outside the repository, for its licence's sake.
func outsideWorld(t *testing.T, name string) sandbox.World {
	t.Helper()
	folder := os.Getenv("WAKE_TEST_WORLDS")
	if folder == "" {
		t.Skipf("set WAKE_TEST_WORLDS to the absolute path of a folder with %s, which is not in this repository", name)
	}
	world, err := readWorld(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestSmallWorld(t *testing.T) {
	t.Parallel()
	u := newUser(t, outsideWorld(t, "small.json"))
	expect(t, "queue", u.lines(".[].item", "queue"), "acme/app#2", "acme/app#1")
	expect(t, "tick",
		u.lines(`.release.title, (.pulses[] | .agent, .item), (.agents[] | select(.name == "bo") | .wake, .signals.idle, .queue[0].kind)`, "tick"),
		"v1.9", "ada", "acme/app#2", "false", "false", "fix")
}

var closingReference = regexp.MustCompile(`(?m)^Closes #\d+`)

func TestRealBacklogBecomesTenPullRequests(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	world := outsideWorld(t, "real-backlog.json")
	needConfinement(t)
	world.Files[".github/wake.yml"] += "\nlimits: {open-prs: 10}\n"
	u := newUser(t, world)
	queue := u.lines(".[].item", "queue", "--all")
	expect(t, "free items", slices.Sorted(slices.Values(queue)), freeInWorld(world)...)
	if len(queue) != 59 {
		t.Fatalf("the queue holds %d items, want 59", len(queue))
	}
	for _, agent := range []string{"a", "b", "c"} {
		u.run("gh-wake", "join", agent, "--adapter", "exec", "--", "agent", "commit")
	}
	for range 5 { // one more than it takes
		u.run("gh-wake", "bridge", "--once")
	}
	var pulls []struct{ Body string }
	u.get("pulls?per_page=100", &pulls)
	var closed []string
	for _, pull := range pulls {
		closed = append(closed, world.Repo+strings.TrimPrefix(closingReference.FindString(pull.Body), "Closes "))
	}
	expect(t, "items with a pull request", slices.Sorted(slices.Values(closed)), slices.Sorted(slices.Values(queue[:10]))...)
	expect(t, "turns", u.lines(`map(select(.event == "pulse.started")) | length`, "log"), "10")
	expect(t, "why nobody is woken", u.lines(`[.agents[].reason | test("limits.open-prs")] | unique[]`, "tick"), "true")
}

// freeInWorld applies the rules of pickup to a world's own data, without the product.
func freeInWorld(world sandbox.World) (free []string) {
	issues, hasOpenChild := map[int]worldfile.Issue{}, map[int]bool{}
	for _, issue := range world.Issues {
		issues[issue.Number] = issue
		hasOpenChild[issue.Parent] = hasOpenChild[issue.Parent] || issue.State != "CLOSED"
	}
	blocked := func(issue worldfile.Issue) bool {
		return slices.ContainsFunc(issue.BlockedBy, func(n int) bool { return issues[n].State != "CLOSED" })
	}
	for _, issue := range world.Issues {
		excluded := slices.ContainsFunc(issue.Labels, func(l string) bool { return slices.Contains([]string{"epic", "blocked", "wontfix", "duplicate"}, l) })
		byWriter := issue.Author == "" || slices.ContainsFunc(world.Users, func(u worldfile.User) bool {
			return u.Login == issue.Author && (u.Role == "admin" || u.Role == "write")
		})
		if issue.State != "CLOSED" && len(issue.Assignees) == 0 && !excluded && byWriter && !hasOpenChild[issue.Number] && !blocked(issue) && !blocked(issues[issue.Parent]) {
			free = append(free, fmt.Sprintf("%s#%d", world.Repo, issue.Number))
		}
	}
	slices.Sort(free)
	return free
}

func TestSixteenProcessesRaceForOneItem(t *testing.T) {
	t.Parallel()
	world := defaultWorld(t)
	world.Files = nil // with no roster, any name may claim
	u := newUser(t, world)
	type attempt struct {
		stderr string
		code   int
	}
	attempts := make([]attempt, 16)
	var racers sync.WaitGroup
	for i := range attempts {
		racer := u.with("XDG_CACHE_HOME=" + t.TempDir())
		racers.Go(func() {
			_, attempts[i].stderr, attempts[i].code = racer.try("gh-wake", "claim", "1", "--as", fmt.Sprint("racer-", i))
		})
	}
	racers.Wait()

	holders := u.lines(".claims[].agent", "status")
	if len(holders) != 1 {
		t.Fatalf("the claims are held by %v, want one agent", holders)
	}
	for i, got := range attempts {
		if won := fmt.Sprint("racer-", i) == holders[0]; won && got.code != 0 {
			t.Errorf("the winner exited with %d: %s", got.code, got.stderr)
		} else if !won && (got.code != 3 || !strings.Contains(got.stderr, "claimed by "+holders[0]+";")) {
			t.Errorf("racer %d exited with %d and said %q; want 3 and the name of %s", i, got.code, got.stderr, holders[0])
		}
	}
	expect(t, "claims in the log", u.lines(`.[] | select(.event == "claim.taken").agent`, "log"), holders[0])
}
