package model

import (
	"encoding/json"
	"fmt"

	"example.com/gh-wake/wake/list"
)

// messageKind is how one type of [Message] is stored.
type messageKind struct {
	name   string
	is     func(Message) bool
	decode func(json.RawMessage) (Message, error)
}

func storedAs[M Message](name string) messageKind {
	return messageKind{
		name: name,
		is:   func(message Message) bool { _, is := message.(M); return is },
		decode: func(data json.RawMessage) (Message, error) {
			var message M
			err := json.Unmarshal(data, &message)
			return message, err
		},
	}
}

// Kind is the name under which its message is stored.
func (w Write) Kind() string {
	kind, _ := list.Find(messageKinds, func(kind messageKind) bool { return kind.is(w.Message) })
	return kind.name
}

// plainWrite is a Write without its methods.
type plainWrite Write

type storedWrite struct {
	Kind string `json:"kind"`
	plainWrite
	Message json.RawMessage `json:"message"`
}

// UnpostedNotice returns the write for a notice that format 1 kept after its comment had failed.
func UnpostedNotice(notice Notice) Write {
	notice.Unmarked = true
	return Write{
		Key: ShortHash(notice.Kind, notice.Item, notice.At.Unix()), Item: notice.Item, At: notice.At,
		Message: notice, Attempts: 1,
	}
}

// MarshalJSON stores the message with the name of its kind.
func (w Write) MarshalJSON() ([]byte, error) {
	message, err := json.Marshal(w.Message)
	if err != nil {
		return nil, err
	} else if w.Kind() == "" {
		return nil, fmt.Errorf("a %T could not be read back; add it to messageKinds", w.Message)
	}
	return json.Marshal(storedWrite{w.Kind(), plainWrite(w), message})
}

// UnmarshalJSON refuses a kind of message that it does not know.
func (w *Write) UnmarshalJSON(data []byte) error {
	var stored storedWrite
	err := json.Unmarshal(data, &stored)
	if err != nil {
		return err
	}
	kind, known := list.Find(messageKinds, func(kind messageKind) bool { return kind.name == stored.Kind })
	if !known || stored.Item.IsZero() != kind.is(RoutineIssue{}) {
		return fmt.Errorf("%q is no kind of write to an item", stored.Kind)
	}
	*w = Write(stored.plainWrite)
	w.Message, err = kind.decode(stored.Message)
	return err
}
