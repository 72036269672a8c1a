// Package waits lists what no agent can move on, and so waits for a person. Begin with [All].
package waits
