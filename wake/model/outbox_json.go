package model

import (
	"encoding/json"
	"fmt"
)

// messageKind is the name under which a type of [Message] is stored.
type messageKind string

func decodeMessage[M Message](data json.RawMessage) (Message, error) {
	var message M
	err := json.Unmarshal(data, &message)
	return message, err
}

// plainWrite is a Write without its methods.
type plainWrite Write

type storedWrite struct {
	Kind messageKind `json:"kind"`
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
	}
	return json.Marshal(storedWrite{w.Message.kind(), plainWrite(w), message})
}

// UnmarshalJSON refuses a kind of message that it does not know.
func (w *Write) UnmarshalJSON(data []byte) error {
	var stored storedWrite
	err := json.Unmarshal(data, &stored)
	if err != nil {
		return err
	}
	decode, known := messageKinds[stored.Kind]
	if !known || stored.Item.IsZero() != (stored.Kind == RoutineIssue{}.kind()) {
		return fmt.Errorf("%q is no kind of write to an item", stored.Kind)
	}
	*w = Write(stored.plainWrite)
	w.Message, err = decode(stored.Message)
	return err
}
