package model

import (
	"reflect"
	"time"

	"example.com/gh-wake/wake/list"
)

// Identity is a repository as it was called at the last commit.
type Identity struct {
	Repo Repo   `json:"repo"`
	ID   NodeID `json:"id,omitempty"`
}

// Rename records that the state has followed a repository to a new name or owner.
type Rename struct {
	From Repo      `json:"from"`
	To   Repo      `json:"to"`
	At   time.Time `json:"at"`
}

// Renamed returns a copy of a value in which every [Repo] of one name has another, however deep it lies.
// It goes by type, so that no new field can be forgotten. Texts and errors stay as they are.
func Renamed[T any](value T, from, to Repo) T {
	Rename{From: from, To: to}.rewrite(reflect.ValueOf(&value).Elem())
	return value
}

// rewrite changes v in place, but only copies of what v points to.
func (r Rename) rewrite(v reflect.Value) {
	rewritten := func(old reflect.Value) reflect.Value {
		fresh := reflect.New(old.Type()).Elem()
		fresh.Set(old)
		r.rewrite(fresh)
		return fresh
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			r.rewrite(v.Field(i))
		}
	case !v.CanSet() || v.IsZero() || v.Type().Implements(reflect.TypeFor[error]()):
	case v.Type() == reflect.TypeFor[Repo]() && Repo(v.String()).Is(r.From):
		v.SetString(string(r.To))
	case kind == reflect.Pointer:
		v.Set(rewritten(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(rewritten(v.Elem()))
	case kind == reflect.Slice:
		fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			fresh.Index(i).Set(rewritten(v.Index(i)))
		}
		v.Set(fresh)
	case kind == reflect.Map:
		fresh := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(rewritten(key), rewritten(value))
		}
		v.Set(fresh)
	}
}

// CalledNow returns events with the names that their repositories have now.
func (t Team) CalledNow(events []Event) []Event {
	if len(t.Renames) == 0 {
		return events
	}
	return list.Map(events, func(event Event) Event {
		for _, rename := range t.Renames {
			if event.Item.Repo.Is(rename.From) && !event.At.After(rename.At) {
				event.Item.Repo = rename.To
			}
		}
		return event
	})
}
