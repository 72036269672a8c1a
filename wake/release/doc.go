// Package release chooses the current release among Projects, milestones or the options of a field.
package release
