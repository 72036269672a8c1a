package chaos

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type pull struct {
	Number int
	Head   struct{ Ref string }
}

// item goes by the branch, which is wake/issue-N.
func (p pull) item() int {
	number, _ := strconv.Atoi(p.Head.Ref[strings.LastIndex(p.Head.Ref, "-")+1:]) // there is no item 0
	return number
}

func (r *run) pulls(state string) (all []pull, err error) {
	for page := 1; err == nil && len(all) == (page-1)*100; page++ {
		var answer []byte
		var found []pull
		if answer, err = r.api("GET", fmt.Sprintf("/pulls?state=%s&per_page=100&page=%d", state, page), ""); err == nil {
			err = json.Unmarshal(answer, &found)
		}
		all = append(all, found...)
	}
	return all, err
}

// doublePulls names the items that got more than one pull request.
func doublePulls(pulls []pull) (found []string) {
	numbers := map[int][]int{}
	for _, p := range pulls {
		numbers[p.item()] = append(numbers[p.item()], p.Number)
	}
	for _, item := range slices.Sorted(maps.Keys(numbers)) {
		if len(numbers[item]) > 1 {
			found = append(found, fmt.Sprintf("#%d got the pull requests %v", item, numbers[item]))
		}
	}
	return found
}

func TestTheCheckerTellsASecondPullRequest(t *testing.T) {
	var pulls []pull
	check(t, json.Unmarshal([]byte(`[{"number":7,"head":{"ref":"wake/issue-1"}}, {"number":8,"head":{"ref":"wake/issue-2"}},
		{"number":9,"head":{"ref":"wake/issue-1"}}]`), &pulls))
	if got := strings.Join(doublePulls(pulls), "\n"); got != "#1 got the pull requests [7 9]" {
		t.Errorf("it says %q", got)
	}
}
