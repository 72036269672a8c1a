// Package material gathers what an agent may be shown, for its brief or when it reads an item. It leaves strangers'
// words out. Begin with [ForTurn] and [Read].
package material
