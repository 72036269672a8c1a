//go:build unix

package workspace

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/testenv"
)

// BenchmarkSecondWorkspace reports the time from Open to the end of a confined Prepare, over that of git worktree add.
// It does so also for a workspace that was prepared during the turn before.
func BenchmarkSecondWorkspace(b *testing.B) {
	h := newHub(b)
	var stream strings.Builder
	stream.WriteString("commit refs/heads/main\ncommitter Pat <pat@example.com> 1 +0000\ndata 0\nfrom refs/heads/main^0\n")
	for i := range testenv.Size(500, 50_000) {
		text := strings.Repeat(fmt.Sprintln("line of file", i), 20)
		fmt.Fprintf(&stream, "M 100644 inline d%d/f%d\ndata %d\n%s\n", i/100, i, len(text), text)
	}
	_, err := git.Repo{Dir: h.remote}.Run(b.Context(), []byte(stream.String()), "fast-import", "--quiet")
	must(b, err)
	store, trees := h.machine(), tempDir(b)
	begin(b, store, item)
	var ours, ahead, theirs time.Duration
	for n := 0; b.Loop(); n++ {
		worktree := func() {
			start := time.Now()
			shell(b, h.remote, `git worktree add -q --detach "$0" main`, filepath.Join(trees, fmt.Sprint(n)))
			theirs += time.Since(start)
		}
		// They take turns at going first, as the second meets the first's unwritten pages.
		if n%2 == 0 {
			worktree()
		}
		start := time.Now()
		u := begin(b, store, Spec{Branch: fmt.Sprint("wake/issue-", n+10), Confined: true})
		ours += time.Since(start)
		if n%2 == 1 {
			worktree()
		}
		u.PrepareNext(b.Context())
		start = time.Now()
		begin(b, store, Spec{Branch: fmt.Sprint("wake/issue-", n+1000), Confined: true})
		ahead += time.Since(start)
		equal(b, "copied objects", shell(b, u.folder, `find record.git/objects */*/.git/objects -type f ! -name alternates`), "")
	}
	b.ReportMetric(float64(ours)/float64(theirs), "times-worktree-add")
	b.ReportMetric(float64(ahead)/float64(theirs), "prepared-times-worktree-add")
	b.ReportMetric(ours.Seconds()/float64(b.N), "s/workspace")
}

// BenchmarkRefusingAGigabyte times Collect and Guard on a commit with a file of that size.
func BenchmarkRefusingAGigabyte(b *testing.B) {
	u := begin(b, newHub(b).machine(), item)
	mebibytes := testenv.Size("16", "1024")
	u.run(`dd if=/dev/zero of=huge bs=1048576 seek=` + mebibytes + ` count=0 2>/dev/null; git -c core.compression=1 add huge
		touch -t 200001010000 huge; git -c core.compression=1 add huge; commit a`)
	for b.Loop() {
		says(b, refusals(u.verdict()), mebibytes+".0 MiB")
	}
}
