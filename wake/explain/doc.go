// Package explain builds the answers of status, queue and why. It changes nothing.
package explain
