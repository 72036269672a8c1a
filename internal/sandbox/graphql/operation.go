package graphql

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

// operation is the part of a document that is to run, with its variables.
type operation struct {
	*ast.OperationDefinition
	fragments ast.FragmentDefinitionList
	variables map[string]any
	cost      cost
}

func parseOperation(req *wire.GraphQLRequest, schema *ast.Schema) (*operation, error) {
	document, err := parser.ParseQuery(&ast.Source{Input: req.Query})
	if err != nil {
		return nil, err
	}
	op := &operation{document.Operations.ForName(req.OperationName), document.Fragments, fields{}, cost{}}
	if op.OperationDefinition == nil || op.Operation == ast.Subscription {
		return nil, errors.New("the request must hold one query or mutation, or name one with operationName")
	}
	if err := op.bindVariables(req.Variables); err != nil {
		return nil, err
	}
	if problems := validate(schema, document); problems != nil {
		return nil, problems
	}
	if schema == nil {
		return op, nil
	}
	// The validator coerces in place, so it gets variables of its own.
	var copied map[string]any
	encoded, _ := json.Marshal(req.Variables)
	_ = json.Unmarshal(encoded, &copied) // They came from JSON.
	_, err = validator.VariableValues(schema, op.OperationDefinition, copied)
	return op, err
}

func (op *operation) bindVariables(given map[string]any) error {
	for _, definition := range op.VariableDefinitions {
		value, ok := given[definition.Variable]
		if !ok {
			value, _ = definition.DefaultValue.Value(nil)
		}
		if !fitsType(value, definition.Type) {
			return gqlerror.ErrorPosf(definition.Position, "Variable $%s of type %s was provided invalid value",
				definition.Variable, definition.Type)
		}
		op.variables[definition.Variable] = value
	}
	return nil
}

// fitsType checks as much as can be known without a schema.
func fitsType(value any, t *ast.Type) bool {
	if value == nil {
		return !t.NonNull
	}
	number, isNumber := asNumber(value)
	_, isString := value.(string)
	_, isBool := value.(bool)
	switch t.NamedType {
	case "Int":
		return isNumber && number == float64(int32(number))
	case "String":
		return isString
	case "Boolean":
		return isBool
	}
	return true
}

func (op *operation) isMutation() bool { return op.Operation == ast.Mutation }

func (op *operation) createsContent() bool {
	return op.isMutation() && slices.ContainsFunc(op.collect(op.SelectionSet, "Mutation"), func(f *selectedField) bool {
		return lists.HasAnyPrefix(f.Name, "create", "addComment", "addPullRequestReview")
	})
}
