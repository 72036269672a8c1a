// Package model has the values that the rules work on: names and references, the config, the facts read from
// GitHub, and the state with its events. It decides nothing.
package model
