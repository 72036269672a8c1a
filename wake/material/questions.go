package material

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// questionsOn returns what was asked on an item and on its issue, with the words of the answers.
func questionsOn(w *world.World, ref model.Ref) (all []model.Inquiry) {
	locks := model.LocksOf(ref)
	if issue := w.Record(ref).Issue; !issue.IsZero() {
		locks = append([]model.Lock{{Item: issue}}, locks...)
	}
	for _, lock := range locks {
		for _, q := range w.Work(lock).Questions {
			if q.Comment != "" {
				text, _ := w.Text(lock.Item)
				post, _ := list.Find(text.Posts, func(post model.Post) bool { return post.ID == q.Comment })
				q.Answer, _ = q.Choice(post.Body)
			}
			all = append(all, q)
		}
	}
	return all
}

// givenAnswers returns the answers on an item that gh-wake has posted for a person, and so are no remarks.
func givenAnswers(w *world.World, item model.Item) (quotes []Quote) {
	for _, lock := range model.LocksOf(item.Ref) {
		for _, q := range w.Work(lock).Questions {
			if q.Answer != "" {
				quotes = append(quotes, Quote{By: string(model.Person(q.By)), At: q.At, URL: item.URL, Body: q.Answer})
			}
		}
	}
	return quotes
}
