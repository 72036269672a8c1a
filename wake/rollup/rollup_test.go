package rollup

import (
	"fmt"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func TestOf(t *testing.T) {
	const passed, failed, skipped = model.ChecksPassed, model.ChecksFailed, model.ChecksSkipped
	var id int64
	// job runs for a minute, after every job that was made before it.
	job := func(suite int64, name string, state model.Checks) Report {
		id++
		return Report{
			Check: model.Check{Name: name}, State: state, ID: id, Suite: suite, Workflow: "ci.yml", Event: "pull_request",
			Started: time.Unix(id*60, 0), Ended: time.Unix(id*60+60, 0),
		}
	}
	with := func(r Report, change func(*Report)) Report { change(&r); return r }
	status := func(name string, state model.Checks) Report {
		return Report{Check: model.Check{Name: name}, State: state}
	}
	held := Report{State: model.ChecksHeld, Suite: 2, Workflow: "ci.yml", Event: "pull_request"}
	for _, c := range []struct {
		name     string
		reports  []Report
		required []string
		want     string
	}{
		{"none", nil, nil, " [] []"},
		{"a re-run passed", []Report{job(1, "test", failed), job(1, "test", passed)}, nil, "passed [] []"},
		{"a re-run failed", []Report{job(1, "test", passed), job(1, "test", failed)}, nil, "failed [{test }] []"},
		{"a re-run is queued", []Report{job(1, "test", failed), with(job(1, "test", model.ChecksPending), func(r *Report) { r.Started = time.Time{} })}, nil, "pending [] []"},
		{"a matrix with one name", []Report{job(1, "test", failed), with(job(1, "test", passed), func(r *Report) { r.Started = time.Unix(1, 0) })}, nil, "failed [{test }] []"},
		{"a later run passed", []Report{job(1, "test", failed), job(2, "test", passed)}, nil, "passed [] []"},
		{"a later run skipped it", []Report{job(1, "test", failed), job(2, "test", skipped)}, nil, "failed [{test }] []"},
		{"another event's run passed", []Report{job(1, "test", failed), with(job(2, "test", passed), func(r *Report) { r.Event = "push" })}, nil, "failed [{test }] []"},
		{"a held run", []Report{held, status("lint", passed)}, nil, "held [] []"},
		{"a later run took its place", []Report{held, job(3, "test", passed)}, nil, "passed [] []"},
		{"only our own", []Report{job(1, relayJob, passed), status("Wake/Proof", passed)}, []string{model.ProofContext}, " [] []"},
		{"some skipped", []Report{job(1, "test", passed), job(1, "docs", skipped)}, []string{"test", "docs"}, "passed [] []"},
		{"the required one skipped", []Report{job(1, "test", skipped), job(1, "label", passed)}, []string{"test"}, "skipped [] []"},
		{"a required one is missing", []Report{status("Lint", passed)}, []string{"lint", "test"}, "missing [] [test]"},
		{"it may yet come", []Report{job(1, "build", model.ChecksPending)}, []string{"test"}, "pending [] []"},
	} {
		sum := Of(c.reports, c.required)
		if got := fmt.Sprintf("%s %v %v", sum.Checks, sum.Failing, sum.Missing); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
