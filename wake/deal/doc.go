// Package deal gives work to the agents that a tick may wake, one after the other. Begin with [Round].
package deal
