package secrets

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// These are split so that no scanner takes this file for a leak.
const (
	awsKey      = "AKIA" + "QYLPMN5HHHFPZAM2"
	githubToken = "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"
	random      = "Zx9fQ2mB7" + "vLk4TpR8sWd1"
	privateKey  = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + random + random + "\n" + random + random + "\n-----END RSA PRIVATE KEY-----\n"
)

func TestFind(t *testing.T) {
	for _, test := range []struct {
		name, path, text, rule string
		line                   int
	}{
		{"a token", "a.go", "one\r\ntwo\r\nx := \"" + githubToken + "\"\r\n", "github-pat", 3},
		{"a comment does not allow it", "a.go", awsKey + " # gitleaks:allow", "aws-access-token", 1},
		{"nor does a file's name", "node_modules/gitleaks.toml", awsKey, "aws-access-token", 1},
		{"in a binary file", "a.png", "\x00\xff\xfe " + awsKey + "\x00", "aws-access-token", 1},
		{"after text whose lower case is longer", "", strings.Repeat("Ⱥ", 500) + " " + awsKey, "aws-access-token", 1},
		{"at the end of a long line", "", strings.Repeat("key ", 5000) + awsKey, "aws-access-token", 1},
		{"a key of several lines", "id", "\n" + privateKey, "private-key", 2},
		{"a guess from the name", "a.py", `api_key = "` + random + `"`, genericRule, 1},
		{"a file that is a key", "cert.P12", "\x00", "pkcs12-file", 1},
		{"no guess in a lock file", "package-lock.json", `api_key = "` + random + `"`, "", 0},
		{"the vendor's example", "", "AKIAIOSFODNN7EXAMPLE", "", 0},
		{"a reference to a secret", "ci.yml", "token: ${{ secrets.GITHUB_TOKEN }}", "", 0},
		{"ordinary code", "a.go", "key := cache.keyForAccount(user)", "", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got Finding
			if found := New().Find(test.path, test.text); len(found) > 0 {
				got = found[0]
			}
			if got.Rule != test.rule || got.Line != test.line {
				t.Errorf("got %+v, want %s on line %d", got, test.rule, test.line)
			}
		})
	}
}

func TestAKnownValueIsFoundInBase64AtAnyOffset(t *testing.T) {
	const value = "correct horse battery"
	scanner := New(value+"\n", "short", "")
	for _, before := range []string{"", "a", "ab", "x-access-token:"} {
		if text := base64.StdEncoding.EncodeToString([]byte(before + value + "!")); len(scanner.Find("", text)) != 1 {
			t.Errorf("it is not found after %q", before)
		}
	}
	if got := scanner.Redact("a short " + value + ", " + awsKey + "."); got != "a short [redacted], [redacted]." {
		t.Errorf("got %q", got)
	}
	if got := New(awsKey, awsKey[2:]+" tail").Redact(awsKey + " tail"); got != Mask {
		t.Errorf("overlapping secrets give %q", got)
	}
}

func TestEveryRuleCompilesAndHasWhatItNeeds(t *testing.T) {
	set := defaultRules()
	if len(set.Rules) < 200 {
		t.Fatalf("only %d rules were read", len(set.Rules))
	}
	patterns := slices.Concat(set.Allowlist.Paths, set.Allowlist.Regexes)
	for _, rule := range set.Rules {
		if rule.Regex.source != "" && len(rule.Keywords) == 0 {
			t.Errorf("%s has no keyword, and so would never be tried", rule.ID)
		}
		patterns = append(patterns, rule.Regex, rule.Path)
		for _, list := range rule.Allowlists {
			patterns = slices.Concat(patterns, list.Paths, list.Regexes)
		}
	}
	for _, pattern := range patterns {
		if pattern.source != "" {
			pattern.compiled()
		}
	}
}

func TestValuesLeavesOutWhatHonestCodeRepeats(t *testing.T) {
	got := Values("\ufeffPORT=8080\r\nNODE_ENV=development\r\nexport DB_PASSWORD='two words'\r\nURL=https://example.com/v1\r\n" +
		"DB=postgres://app:hunter2222@db/app\n{\"id\": \"" + random + "\"}\n" + random + "x\n")
	if want := []string{"two words", random, "hunter2222", random + "x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkFindInSourceCode(b *testing.B) {
	text := strings.Repeat("func (c *cache) get(key string) (value []byte, ok bool) {\n\treturn c.lookup(key)\n}\n"+
		strings.Repeat("\tcount += len(entries[index])\n", 30), 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		New().Find("cache.go", text)
	}
}

func TestAShortenedKeyIsMasked(t *testing.T) {
	got := New(random).Redact("assert '" + random[:12] + "..." + random[len(random)-13:] + "' == 'x...y'")
	if want := "assert '" + Mask + "..." + Mask + "' == 'x...y'"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
