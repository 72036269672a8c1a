// Command gh-wake keeps AI coding agents working on a GitHub repository.
package main

import (
	"os"

	"example.com/gh-wake/internal/cli"
	"example.com/gh-wake/internal/confine"
)

func main() {
	confine.Main()
	os.Exit(cli.Main())
}
