package workflow

import (
	"regexp"
	"strings"
)

const maxConditionTokens = 500

// term is the value of a part of a job's condition. The zero term is unknown.
type term struct {
	known bool
	text  string // in lower case, as GitHub compares it; true and false are not quoted
}

var termTrue, termFalse = term{true, "true"}, term{true, "false"}

func textTerm(text string) term { return term{true, "'" + strings.ToLower(text)} }

func truth(is bool) term {
	if is {
		return termTrue
	}
	return termFalse
}

func (t term) isText() bool { return strings.HasPrefix(t.text, "'") }

func (t term) falsy() bool { return t == termFalse || t == textTerm("") }

var conditionToken = regexp.MustCompile(`'(?:[^']|'')*'|[\w.*-]+|&&|\|\||[=!<>]=|\S`)

// neverHolds reports whether a job's if is false, whatever the values that are not given.
// What it cannot read may hold.
func neverHolds(condition string, values map[string]term) bool {
	// With anything around the braces, even a line break, it is a text, and so true.
	if inner, ok := strings.CutPrefix(condition, "${{"); ok && strings.HasSuffix(inner, "}}") {
		condition = strings.TrimSuffix(inner, "}}")
	}
	tokens := conditionToken.FindAllString(condition, maxConditionTokens)
	if len(tokens) == maxConditionTokens || strings.Contains(condition, "${{") {
		return false
	}
	c := &conditionReader{tokens: tokens, values: values}
	result := c.either()
	return !c.failed && len(c.tokens) == 0 && result.falsy()
}

type conditionReader struct {
	tokens []string
	values map[string]term
	failed bool
}

func (c *conditionReader) skips(token string) bool {
	if len(c.tokens) == 0 || c.tokens[0] != token {
		return false
	}
	c.tokens = c.tokens[1:]
	return true
}

func (c *conditionReader) expect(token string) { c.failed = !c.skips(token) || c.failed }

func (c *conditionReader) either() term {
	result := c.both()
	for c.skips("||") {
		if next := c.both(); result.falsy() {
			result = next
		} else if !result.known && next == termTrue {
			result = term{true, "truthy"}
		}
	}
	return result
}

func (c *conditionReader) both() term {
	result := c.comparison()
	for c.skips("&&") {
		if next := c.comparison(); !result.falsy() && (result.known || next == termFalse) {
			result = next
		}
	}
	return result
}

func (c *conditionReader) comparison() term {
	left := c.operand()
	for _, operator := range []string{"==", "!=", "<", "<=", ">", ">="} {
		if !c.skips(operator) {
			continue
		}
		right := c.operand()
		isSwitch := func(t term) bool { return t == termTrue || t == termFalse }
		// GitHub converts values of different types, which is left unknown here.
		sameType := left.isText() && right.isText() || isSwitch(left) && isSwitch(right)
		if sameType && (operator == "==" || operator == "!=") {
			return truth((left == right) == (operator == "=="))
		}
		return term{}
	}
	return left
}

func (c *conditionReader) operand() term {
	if len(c.tokens) == 0 {
		c.failed = true
		return term{}
	}
	token := strings.ToLower(c.tokens[0])
	switch c.tokens = c.tokens[1:]; {
	case token == "!":
		if inner := c.operand(); inner.known {
			return truth(inner.falsy())
		}
		return term{}
	case token == "(":
		defer c.expect(")")
		return c.either()
	case token == "true" || token == "false":
		return term{true, token}
	case len(token) > 1 && token[0] == '\'':
		return textTerm(strings.ReplaceAll(token[1:len(token)-1], "''", "'"))
	case c.skips("("):
		return c.call(token)
	case c.skips("["):
		c.either()
		c.expect("]")
		return term{}
	}
	return c.values[token]
}

var textTests = map[string]func(text, part string) bool{
	"startswith": strings.HasPrefix, "endswith": strings.HasSuffix, "contains": strings.Contains,
}

func (c *conditionReader) call(function string) term {
	var arguments []term
	if !c.skips(")") {
		for more := true; more; more = c.skips(",") {
			arguments = append(arguments, c.either())
		}
		c.expect(")")
	}
	if len(arguments) != 2 || !arguments[0].isText() || !arguments[1].isText() {
		return term{}
	}
	first, second := arguments[0].text[1:], arguments[1].text[1:]
	if function == "format" {
		return textTerm(strings.ReplaceAll(first, "{0}", second))
	} else if test, known := textTests[function]; known {
		return truth(test(first, second))
	}
	return term{}
}
