package confine

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}

func timed(run func()) time.Duration {
	start := time.Now()
	run()
	return time.Since(start)
}

func (r *rig) unconfined(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = r.work, append(slices.Clip(r.env), "HOME="+r.policy.Home)
	return cmd
}

func benchEach(b *testing.B, bench func(b *testing.B, r *rig)) {
	for _, s := range systems[:4] {
		b.Run(s.name, func(b *testing.B) { bench(b, s.rig(b)) })
	}
}

// A turn opens two boxes and starts three commands. The aim is at most 100 ms more than unconfined.
func BenchmarkTurn(b *testing.B) {
	benchEach(b, func(b *testing.B, r *rig) {
		var confined, plain, opening []time.Duration
		for b.Loop() {
			confined = append(confined, timed(func() {
				var boxes [2]*Box
				opening = append(opening, timed(func() { boxes = [2]*Box{r.open(), r.open()} })/2)
				for i := range 3 {
					do(must(boxes[i%2].Command(r.work, []string{"true"})).Run())
				}
				do(boxes[0].Close())
				do(boxes[1].Close())
			}))
			plain = append(plain, timed(func() {
				for range 3 {
					do(r.unconfined("true").Run())
				}
			}))
		}
		b.ReportMetric(median(confined)-median(plain), "ms-added/turn")
		b.ReportMetric(median(opening), "ms/open")
	})
}

// An agent runs its tests from a shell that is inside already, so that shell takes the time. The aim is at most 1.05.
func BenchmarkWarmGoTest(b *testing.B) {
	buildCache := b.TempDir()
	benchEach(b, func(b *testing.B, r *rig) {
		r.need("go")
		write(r.work+"/go.mod", "module app\ngo 1.20\n")
		write(r.work+"/a_test.go", `package app; import "testing"; func TestA(*testing.T) {}`)
		r.policy.Write = append(r.policy.Write, buildCache)
		argv := []string{"sh", "-ec", `export GOCACHE="$0"; start=$(date +%s%N); go test -count=1 . >/dev/null
			echo $(($(date +%s%N) - start))ns`, buildCache}
		took := func(cmd *exec.Cmd) time.Duration {
			return must(time.ParseDuration(strings.TrimSpace(string(must(cmd.Output())))))
		}
		box := r.open()
		took(must(box.Command(r.work, argv)))
		var confined, plain []time.Duration
		for b.Loop() {
			confined, plain = append(confined, took(must(box.Command(r.work, argv)))), append(plain, took(r.unconfined(argv...)))
		}
		b.ReportMetric(median(confined)/median(plain), "confined/unconfined")
		b.ReportMetric(median(plain), "ms-unconfined")
	})
}
