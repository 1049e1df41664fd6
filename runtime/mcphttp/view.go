package mcphttp

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/profile"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// maxSelection bounds each list in a URL, as every feature is matched against it.
const maxSelection = 8 << 10

// readView reads what the URL selects, and reports whether to go on.
func (x *exchange) readView() bool {
	if !x.h.opts.URLFilters || x.r.URL.RawQuery == "" {
		return true
	}
	view, err := parseView(x.r.URL.RawQuery)
	if err != nil {
		x.fail(http.StatusBadRequest, wire.CodeInvalidRequest, "the URL is wrong: "+err.Error())
		return false
	}
	x.View = view
	return true
}

// parseView returns nil for a query that selects nothing. It looks up no names: an
// error for an unknown one would give hidden features away.
func parseView(rawQuery string) (*core.View, error) {
	query, malformed := url.ParseQuery(rawQuery)
	// ParseQuery drops a malformed pair, which would widen what the user meant. Other
	// parameters are not ours to judge.
	for pair := range strings.FieldsFuncSeq(rawQuery, func(r rune) bool { return r == '&' || r == ';' }) {
		if key, _, _ := strings.Cut(pair, "="); malformed != nil && (key == "toolsets" || key == "tools" || key == "readonly" || key == "schemas") {
			return nil, errors.New("its query is malformed")
		}
	}

	var view core.View
	var err error
	if view.Toolsets, err = selection(query, "toolsets"); err != nil {
		return nil, err
	}
	if view.Tools, err = selection(query, "tools"); err != nil {
		return nil, err
	}
	for _, pattern := range view.Tools {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, errors.New("tools has the malformed pattern " + wire.Quote(pattern))
		}
	}
	for _, value := range query["readonly"] {
		on, err := strconv.ParseBool(value)
		if err != nil && value != "" {
			return nil, errors.New("readonly must be true or false, not " + wire.Quote(value))
		}
		view.ReadOnly = view.ReadOnly || on || value == ""
	}
	if name := query.Get("schemas"); name != "" {
		schemas, err := profile.Parse(wire.Cut(name, 200))
		if err != nil {
			return nil, err
		}
		view.Schemas = &schemas
	}
	if view.Toolsets == nil && view.Tools == nil && !view.ReadOnly && view.Schemas == nil {
		return nil, nil
	}
	return &view, nil
}

// selection returns a comma-separated list, or nil if the query has no such key. An
// empty list selects nothing.
func selection(query url.Values, key string) (names []string, err error) {
	if !query.Has(key) {
		return nil, nil
	}
	list := strings.Join(query[key], ",")
	if len(list) > maxSelection {
		return nil, errors.New(key + " is longer than the limit of " + wire.Size(maxSelection))
	}
	for name := range strings.SplitSeq(list, ",") {
		names = append(names, strings.TrimSpace(name))
	}
	return names, nil
}
