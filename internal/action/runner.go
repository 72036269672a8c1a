package action

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// runner speaks the Actions runner's protocol: inputs, outputs, the step
// summary, masks and annotations.
type runner struct {
	log io.Writer
}

var commandData = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")

func (r runner) command(name, data string) {
	_, _ = fmt.Fprintf(r.log, "::%s::%s\n", name, commandData.Replace(data))
}

// input also reads the name with underscores, as some shells drop a variable with a hyphen.
func (runner) input(name string) string {
	key := "INPUT_" + strings.ToUpper(name)
	return cmp.Or(strings.TrimSpace(os.Getenv(key)), strings.TrimSpace(os.Getenv(strings.ReplaceAll(key, "-", "_"))))
}

func (r runner) mask(secret string) { r.command("add-mask", secret) }
func (r runner) warn(text string)   { r.command("warning", text) }

// verbatim prints text that the runner must not take for commands.
func (r runner) verbatim(write func(io.Writer) error) error {
	token := rand.Text()
	r.command("stop-commands", token)
	defer r.command(token, "")
	return write(r.log)
}

func (runner) output(name, value string) error {
	line := name + "=" + value + "\n"
	if strings.ContainsAny(value, "\r\n") {
		delimiter := rand.Text()
		line = fmt.Sprintf("%s<<%s\n%s\n%[2]s\n", name, delimiter, value)
	}
	return appendTo("GITHUB_OUTPUT", line)
}

// The runner discards a larger summary whole.
const maxSummaryBytes = 1 << 20

func (runner) summary(markdown string) error {
	if len(markdown) > maxSummaryBytes {
		const rest = "\nThe rest is cut off; gh wake status shows all.\n"
		markdown = markdown[:strings.LastIndexByte(markdown[:maxSummaryBytes-len(rest)], '\n')+1] + rest
	}
	return appendTo("GITHUB_STEP_SUMMARY", markdown)
}

func appendTo(variable, text string) error {
	path := os.Getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", variable, err)
	}
	return nil
}
