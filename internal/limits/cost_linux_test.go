package limits_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/wake/list"
)

const nameVariable, pathVariable = "WAKE_TEST_INPUT", "WAKE_TEST_INPUT_PATH"

// BenchmarkBadInput reads each input in a new process. It reports how long that
// process lives, and the peak memory of it or of any program that it runs.
func BenchmarkBadInput(b *testing.B) {
	for _, in := range list.Head(inputs(), testenv.Size(2, math.MaxInt)) {
		b.Run(in.name, func(b *testing.B) {
			var longest, busiest time.Duration
			var largestKB int
			for b.Loop() {
				path := filepath.Join(b.TempDir(), "input")
				in.write(b, path)
				cmd := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkOneInput$", "-test.benchtime=1x")
				cmd.Env = append(os.Environ(), "GOGC=100", nameVariable+"="+in.name, pathVariable+"="+path)
				began := time.Now()
				out, err := cmd.CombinedOutput()
				if longest = max(longest, time.Since(began)); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				busiest = max(busiest, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
				largestKB = max(largestKB, numberAfter(b, string(out), "peak:"))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(longest.Seconds()*1000, "ms")
			b.ReportMetric(busiest.Seconds()*1000, "cpu-ms")
			b.ReportMetric(float64(largestKB)*1024/1e6, "peak-MB")
		})
	}
}

// BenchmarkOneInput is the process that [BenchmarkBadInput] measures.
func BenchmarkOneInput(b *testing.B) {
	all := inputs()
	i := slices.IndexFunc(all, func(in input) bool { return in.name == os.Getenv(nameVariable) })
	if i < 0 {
		b.Skip("BenchmarkBadInput runs this")
	}
	all[i].check(b, all[i].read(b, os.Getenv(pathVariable)))
	var children syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children))
	// Its own rusage would count the memory of the process that started it.
	fmt.Println("peak:", max(int(children.Maxrss), numberAfter(b, readText(b, "/proc/self/status"), "VmHWM:")))
}

func numberAfter(tb testing.TB, text, label string) (number int) {
	_, rest, _ := strings.Cut(text, label)
	_, err := fmt.Sscan(rest, &number)
	check(tb, err)
	return number
}
