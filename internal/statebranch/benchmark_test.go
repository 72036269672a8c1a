package statebranch

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
)

// mean is the average time of an operation.
type mean struct {
	total time.Duration
	count int
}

func (m *mean) time(operation func()) {
	began := time.Now()
	operation()
	m.total, m.count = m.total+time.Since(began), m.count+1
}

func (m *mean) ms() float64 { return m.total.Seconds() * 1000 / float64(m.count) }

// specimen is a branch that two machines write in turns, so that every read fetches a commit.
type specimen struct {
	remote
	shift                 *shift
	name                  string
	machines              [2]*Branch
	read, write, coldRead mean
}

func (s *specimen) newCache() *Branch {
	machine := s.machine("owner")
	machine.Name = s.name
	return machine
}

// begin starts a branch with the shift's state and an empty log.
func (s *specimen) begin(name string) {
	if s.name != "" { // a read would fetch this too
		s.git(s.machines[0].Git.Dir, "push", "--quiet", s.address, ":"+backupRefs+s.name)
	}
	s.name, s.shift.events, s.shift.state.Team.Seq = name, nil, 0
	s.machines = [2]*Branch{s.newCache(), s.newCache()}
	for _, machine := range s.machines {
		s.commit(machine, new(mean), new(mean))
	}
}

func (s *specimen) commit(machine *Branch, read, write *mean) (base *Version) {
	change := s.shift.change()
	read.time(func() { base = must(machine.Read(s.t.Context()))(s.t) })
	write.time(func() { must(machine.Commit(s.t.Context(), base, change))(s.t) })
	return base
}

func (s *specimen) measure() (base *Version) {
	s.shift.step()
	return s.commit(s.machines[s.read.count%2], &s.read, &s.write)
}

func (s *specimen) measureCold() {
	machine := s.newCache()
	s.coldRead.time(func() { must(machine.Read(s.t.Context()))(s.t) })
}

// cloneMB is what a clone of the branch with its history stores.
func (s *specimen) cloneMB() float64 {
	dir, size := s.t.TempDir(), int64(0)
	s.git(dir, "clone", "--quiet", "--bare", "--template=", "--single-branch", "--branch", s.name, s.address, ".")
	must(0, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))(s.t)
	return float64(size) / 1e6
}

func newSpecimen(b *testing.B) *specimen {
	s := &specimen{remote: hostedRemote(b, sandbox.World{}), shift: newShift()}
	for range 2 * 50 * shiftAgents { // until the day's counts and the handoffs have their full size
		s.shift.step()
	}
	s.begin(branchName)
	return s
}

// BenchmarkAgedBranch compares a branch that has logged 100,000 events with a
// fresh one of the same state. The figures are means over a whole cycle from one
// compaction to the next, so they include it and the rebuilds of the caches.
func BenchmarkAgedBranch(b *testing.B) {
	const eventsPerBatch, freshEvery, coldEvery, freshCommits = 5000, 4, 12, 20
	events, commits := testenv.Size[int64](5000, 100_000), testenv.Size(4, compactAfter)
	for b.Loop() {
		aged, fresh := newSpecimen(b), newSpecimen(b)
		for aged.shift.state.Team.Seq < events {
			for len(aged.shift.events) < eventsPerBatch {
				aged.shift.step()
			}
			aged.commit(aged.machines[0], new(mean), new(mean))
		}
		aged.compact()

		var largestClone float64
		for i := range commits {
			if base := aged.measure(); base.meta.Commits == commits-1 {
				largestClone = aged.cloneMB()
			}
			if i%freshEvery == 0 {
				if fresh.measure(); fresh.read.count%freshCommits == 0 {
					fresh.begin(fmt.Sprint(branchName, i))
				}
			}
			if i%coldEvery == 0 {
				aged.measureCold()
				fresh.measureCold()
			}
		}
		b.ReportMetric(largestClone, "clone-MB")
		for name, pair := range map[string][2]mean{"read": {aged.read, fresh.read}, "write": {aged.write, fresh.write}, "cold-read": {aged.coldRead, fresh.coldRead}} {
			b.ReportMetric(pair[0].ms()/pair[1].ms(), name+"/fresh")
			b.ReportMetric(pair[1].ms(), "fresh-"+name+"-ms")
		}
	}
	b.ReportMetric(0, "ns/op")
}

// compact drops the history now, as the batches are no commits that a bridge makes.
func (s *specimen) compact() {
	base := must(s.machines[0].Read(s.t.Context()))(s.t)
	base.meta.Commits = compactAfter
	must(s.machines[0].Commit(s.t.Context(), base, s.shift.change()))(s.t)
}
