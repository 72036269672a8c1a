// Package fault sorts errors by what their reader can do about them. The kinds are the exit codes of the command.
package fault
