// Package night works out the figures of a night from the log. Begin with [Log].
package night
