package terminal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestAnswersAreCheckedAsAServerChecksThem(t *testing.T) {
	for _, test := range []struct{ schema, typed, want string }{
		{`{"format":"uri"}`, "https://example.com/a b", "must be an absolute URI"},
		{`{"format":"uri"}`, " https://example.com/a%20b ", "<nil>"},
		{`{"format":"email"}`, "李@example.com", "must be an email address"},
		{`{"format":"date-time"}`, "2016-12-31t23:59:60z", "<nil>"},
		{`{"format":"colour"}`, "anything", "<nil>"},
		{`{"type":"integer","maximum":9007199254740992}`, "9007199254740993", "must be at most 9007199254740992"},
		{`{"type":"number","minimum":"1","maximum":1e999999999999}`, "0", "<nil>"},
	} {
		fields, err := formFields(mcpjson.Raw(`{"properties":{"a":` + test.schema + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := fields[0].parse(test.typed); !strings.HasPrefix(fmt.Sprint(err), test.want) {
			t.Errorf("%s, typing %q: got %v, want %s", test.schema, test.typed, err, test.want)
		}
	}
}

func TestAFieldThatNoFormCanHaveIsNamed(t *testing.T) {
	for _, schema := range []string{`5`, `{"type":["string","null"]}`, `{"enum":[1,2]}`} {
		if _, err := formFields(mcpjson.Raw(`{"properties":{"odd":` + schema + `}}`)); !strings.Contains(fmt.Sprint(err), `"odd"`) {
			t.Errorf("%s: got %v", schema, err)
		}
	}
}
