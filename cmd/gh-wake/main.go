// Command gh-wake keeps AI coding agents working on a GitHub repository.
package main

import (
	"os"

	"example.com/gh-wake/internal/cli"
)

func main() { os.Exit(cli.Main()) }
