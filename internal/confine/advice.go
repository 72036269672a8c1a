package confine

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/proc"
)

// Denial is something that a box refused, and the flag that would let it through.
type Denial struct {
	What  string // such as "reading /home/ada/.npmrc"
	Flag  string // --read, --write, --host or --env
	Value string
}

func (d Denial) String() string {
	return "the confinement refused " + d.What + "; to let it through, join with " + d.Flag + " " + d.Value
}

const (
	adviceReads = 256 << 10 // of the end of the output
	mostAdvice  = 10
	mostLookups = 500
)

var (
	cannotWrite = regexp.MustCompile(`(?i)read-only file system|EROFS|cannot (create|touch)|could not create|mkdir|` +
		`directory nonexistent`)
	cannotReach = regexp.MustCompile(`(?i)permission denied|not permitted|no such file|not found|EACCES|EPERM|ENOENT|` +
		`cannot (open|connect|access|find)|can't open|does not exist`)
	noServer = regexp.MustCompile(`(?i)connection refused|ECONNREFUSED|(failed|unable|n't|not) (to )?connect|` +
		`connect:? (permission denied|EACCES)`)
	noValue = regexp.MustCompile(`(?i)not (set|defined)|unset|unbound|undefined|required|missing|must be set|KeyError`)

	pathInText     = regexp.MustCompile(`(?:^|[\s'"‘“` + "`" + `(=:])(/[\pL\pN/._@+~%-]+)`)
	loopbackInText = regexp.MustCompile(`(?:localhost|127\.0\.0\.1|::1)[\])"]*(?::|,? port )(\d{1,5})\b`)
	variableInText = regexp.MustCompile(`\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b`)
)

// Advice tells what the box refused: the hosts that its proxy saw, and what the
// output of a failed command complains of. It names only what exists outside and
// is missing inside, and never a credential of the user or a path in Policy.Hide.
func (b *Box) Advice(output []byte) (denials []Denial) {
	for _, target := range b.proxy.Refused() {
		denials = append(denials, hostDenial(target))
	}
	a := adviser{b, planner{view: newView(), machine: b.machine}, openPorts(), map[string]bool{}}
	a.kept.hide(b.policy.Hide)
	for line := range strings.Lines(string(output[max(0, len(output)-adviceReads):])) {
		for _, denial := range slices.Concat(a.paths(line), a.services(line), a.variables(line)) {
			if !slices.Contains(denials, denial) {
				denials = append(denials, denial)
			}
		}
	}
	return denials[max(0, len(denials)-mostAdvice):]
}

func hostDenial(target Host) Denial {
	return Denial{"connecting to " + target.String(), "--host", target.String()}
}

type adviser struct {
	*Box
	kept  planner // what the box would hide if nothing were granted
	ports []uint16
	seen  map[string]bool
}

func (a adviser) paths(line string) (denials []Denial) {
	writing := cannotWrite.MatchString(line)
	if !writing && !cannotReach.MatchString(line) {
		return nil
	}
	matches := pathInText.FindAllStringSubmatch(line, -1)
	for i, match := range matches {
		path := filepath.Clean(strings.TrimRight(match[1], "."))
		// A line often begins with the name of the program that complains.
		speaker := i == 0 && len(matches) > 1 && strings.HasPrefix(line, match[1]+":")
		if key := path + strconv.FormatBool(writing); !speaker && !a.seen[key] && len(a.seen) < mostLookups {
			a.seen[key] = true
			if denial, refused := a.path(path, writing, strings.Contains(strings.ToLower(line), "denied")); refused {
				denials = append(denials, denial)
			}
		}
	}
	return denials
}

func (a adviser) path(path string, writing, denied bool) (Denial, bool) {
	to, trusted := a.files.follow(path)
	if !trusted || a.files.at(to.real) == writable || a.neverAdvised(to.real) {
		return Denial{}, false
	}
	switch {
	case isSocket(to.real):
		return Denial{"connecting to " + path, "--write", path}, true
	case to.info != nil && !writing && a.files.at(to.real) < readable:
		return Denial{"reading " + path, "--read", path}, canRead(to.real)
	case to.info != nil && writing:
		return Denial{"writing to " + path, "--write", path}, canWrite(to.real)
	case to.info == nil && (writing || denied) && !a.neverAdvised(filepath.Dir(to.real)):
		return Denial{"writing to " + path, "--write", filepath.Dir(path)}, canWrite(filepath.Dir(to.real))
	}
	return Denial{}, false
}

// neverAdvised reports whether a grant of the path would give away the user's credentials or the system.
func (a adviser) neverAdvised(real string) bool {
	systemSecret := a.kept.at(real) == unreadable && !helper.Within(real, "/opt") // that may be a tool of the user's
	return systemSecret || helper.Within(real, a.kept.closed...) || helper.Within(real, "/proc", "/sys") ||
		slices.Contains(a.system, real) ||
		planner{private: slices.Concat(a.kept.private, a.kept.closed)}.holdsMore(real)
}

// services names a port only if a server answers on it outside.
func (a adviser) services(line string) (denials []Denial) {
	if !noServer.MatchString(line) {
		return nil
	}
	for _, match := range loopbackInText.FindAllStringSubmatch(line, -1) {
		port, err := strconv.ParseUint(match[1], 10, 16)
		target := Host{Name: "localhost", Port: uint16(port)}
		if err == nil && slices.Contains(a.ports, target.Port) && !a.policy.grants(target) &&
			!a.policy.grants(Host{Name: "127.0.0.1", Port: target.Port}) {
			denials = append(denials, hostDenial(target))
		}
	}
	return denials
}

func (a adviser) variables(line string) (denials []Denial) {
	if !noValue.MatchString(line) {
		return nil
	}
	for _, name := range variableInText.FindAllString(line, mostAdvice) {
		value := a.variable(name)
		setInside := proc.Lookup(a.spec.Env, name) != "" ||
			strings.HasSuffix(name, "_PROXY") || strings.HasPrefix(name, "WAKE_")
		if value != "" && !setInside && name != "SSH_AUTH_SOCK" &&
			len(a.withoutTokens([]string{name + "=" + value})) > 0 {
			denials = append(denials, Denial{"the variable " + name, "--env", name})
		}
	}
	return denials
}
