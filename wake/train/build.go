package train

import (
	"path"
	"slices"
	"sort"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// A search whose result fresh runs do not bear out is tried at most this many times.
const searches = 2

// Track is where pull requests are merged and run. Commits are named by any text.
type Track interface {
	// Couple puts a pull request's own diff on a commit.
	Couple(onto string, car model.Car) (commit string, conflicts []string)
	// Touches returns the paths of that diff.
	Touches(car model.Car) []string
	// Known reports whether a commit's tree has passed before, on any machine.
	Known(commit string) bool
	// Run returns how verify fails on a commit, or nil. Unless it is to be fresh, it repeats what is known.
	Run(commit string, fresh bool) *model.Failure
}

// Result is what [Build] has found.
type Result struct {
	Cars       []model.Car
	Commits    []string // the base, and then the train up to each car
	Collisions []model.Collision
	// Unblamed is how the train fails, if no pull request could be shown to be the cause.
	Unblamed *model.Failure
}

// Build merges some pull requests in order, and leaves out each that conflicts with those before it or breaks them,
// with all that stands on it. Mending are the collisions that an agent is at work on.
func Build(t Track, base string, cars []model.Car, mending []model.Collision) Result {
	var broken []model.Collision
	for {
		r := couple(t, base, cars, mending)
		if r.Collisions = append(r.Collisions, broken...); len(r.Cars) == 0 {
			return r
		}
		floor := 0
		if r.Cars[0].Repair && len(r.Cars) > 1 {
			floor = 1 // the base is known to fail without it
		}
		at, failure := Blame(t, r.Commits[floor:])
		if failure == nil {
			return r
		} else if at == 0 {
			return Result{Commits: r.Commits[:1], Unblamed: failure}
		}
		culprit, before := r.Cars[floor+at-1], r.Cars[:floor+at-1]
		broken = append(broken, model.Collision{
			Pull: culprit.Pull, Change: culprit.Change, Failure: failure,
			With: tips(partners(t, base, before, culprit, failure)),
		})
		cars = list.Without(cars, func(car model.Car) bool { return car.Pull == culprit.Pull })
	}
}

// couple merges what can be merged.
func couple(t Track, base string, cars []model.Car, mending []model.Collision) Result {
	r := Result{Commits: []string{base}}
	for _, car := range cars {
		if !hasAll(r.Cars, car.Needs...) {
			continue
		}
		commit, conflicts := t.Couple(r.Commits[len(r.Commits)-1], car)
		if len(conflicts) == 0 {
			r.Cars, r.Commits = append(r.Cars, car), append(r.Commits, commit)
			continue
		}
		ahead, _ := list.Find(slices.Concat(mending, r.Collisions), func(c model.Collision) bool {
			return c.HoldsUp() && overlap(c.Paths, conflicts)
		})
		r.Collisions = append(r.Collisions, model.Collision{
			Pull: car.Pull, Change: car.Change, Paths: list.Head(conflicts, 20), Behind: ahead.Pull,
			With: tips(conflicting(t, base, r.Cars, car, conflicts)),
		})
	}
	return r
}

// Blame runs the last of some commits, each of which builds on the one before. If that fails, it returns the first that
// does, as fresh runs have confirmed: it fails, and the one before it passes. Without such a one, at is zero,
// and the failure is still that of the last.
func Blame(t Track, commits []string) (at int, failure *model.Failure) {
	last := len(commits) - 1
	if t.Run(commits[last], false) == nil {
		return 0, nil
	} else if failure = t.Run(commits[last], true); failure == nil {
		return 0, nil // it was flaky
	} else if last == 0 {
		return 0, failure
	}
	for range searches {
		green, red := 0, last
		for i := range last {
			if t.Known(commits[i]) {
				green = i
			}
		}
		for red-green > 1 {
			if middle := (green + red) / 2; t.Run(commits[middle], false) == nil {
				green = middle
			} else {
				red = middle
			}
		}
		if found := t.Run(commits[red], true); found != nil && t.Run(commits[green], true) == nil {
			return red, found
		} else if found == nil && red == last {
			return 0, nil
		}
	}
	return 0, failure
}

// conflicting returns those before a pull request that it conflicts with.
func conflicting(t Track, base string, before []model.Car, car model.Car, paths []string) []model.Car {
	if _, clean := together(t, base, before, nil, car); !clean {
		return nil
	}
	near := list.Only(unrelated(before, car), func(other model.Car) bool { return overlap(t.Touches(other), paths) })
	exact := list.Only(near, func(other model.Car) bool {
		_, clean := together(t, base, before, []model.Car{other}, car)
		return !clean
	})
	for _, found := range [][]model.Car{exact, near} {
		if len(found) > 0 {
			return found
		}
	}
	return before // as when one renames a folder, and the other adds to it
}

// partners returns the one before a pull request with which it fails, or all that it takes. A pull request whose files
// the failure names is tried first, which mostly spares the search.
func partners(t Track, base string, before []model.Car, car model.Car, failure *model.Failure) []model.Car {
	failsWith := func(others []model.Car) bool {
		commit, clean := together(t, base, before, others, car)
		return !clean || t.Run(commit, false) != nil
	}
	others := unrelated(before, car)
	if len(others) == 0 || failsWith(nil) {
		return nil
	}
	named := list.Only(others, func(other model.Car) bool {
		return slices.ContainsFunc(t.Touches(other), func(name string) bool {
			return strings.Contains(failure.Output, path.Base(name))
		})
	})
	if len(named) > 0 && 2*len(named) <= len(others) && failsWith(named) {
		others = named
	}
	last := sort.Search(len(others)-1, func(i int) bool { return failsWith(others[:i+1]) })
	if failsWith(others[last : last+1]) {
		return others[last : last+1]
	}
	return others[:last+1]
}

// together merges a pull request with some of those before it, all that these stand on, and a repair.
func together(t Track, base string, before, some []model.Car, car model.Car) (commit string, clean bool) {
	commit = base
	for _, next := range list.With(closure(before, list.With(some, car)...), car) {
		var conflicts []string
		if commit, conflicts = t.Couple(commit, next); len(conflicts) > 0 {
			return "", false
		}
	}
	return commit, true
}

// unrelated returns those before a pull request that it can be merged without.
func unrelated(before []model.Car, car model.Car) []model.Car {
	needed := closure(before, car)
	return list.Without(before, func(other model.Car) bool { return hasAll(needed, other.Pull) })
}

// closure returns those of the ordered cars that are among some, or that those need.
func closure(ordered []model.Car, some ...model.Car) []model.Car {
	wanted := map[model.Ref]bool{}
	for _, car := range slices.Backward(slices.Concat(ordered, some)) {
		if wanted[car.Pull] = wanted[car.Pull] || car.Repair || hasAll(some, car.Pull); wanted[car.Pull] {
			for _, need := range car.Needs {
				wanted[need] = true
			}
		}
	}
	return list.Only(ordered, func(car model.Car) bool { return wanted[car.Pull] })
}

func tips(cars []model.Car) []model.Tip {
	return list.Map(cars, func(car model.Car) model.Tip { return model.Tip{Pull: car.Pull, Head: car.Change} })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
