package mcpapp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// ui checks the app's policy, and returns it as the members of _meta.ui.
func (app *App) ui() (ui rawschema.Object, err error) {
	var csp, permissions rawschema.Object
	for _, list := range []struct {
		key     string
		origins []string
	}{
		{"connectDomains", app.Connect}, {"resourceDomains", app.Resources}, {"frameDomains", app.Frames}, {"baseUriDomains", app.Base},
	} {
		for _, origin := range list.origins {
			if _, err := appui.ParseOrigin(origin, list.key == "connectDomains"); err != nil {
				return nil, fmt.Errorf("%q is not a valid origin: %w", origin, err)
			}
		}
		if len(list.origins) > 0 {
			csp.Set(list.key, rawschema.Strings(list.origins))
		}
	}
	if csp != nil {
		ui.Set("csp", csp.Raw())
	}
	for _, name := range app.Permissions {
		if !slices.Contains(appui.Permissions, name) {
			return nil, fmt.Errorf("unknown permission %q: the permissions are %s", name, strings.Join(appui.Permissions, ", "))
		}
		permissions.Set(name, mcpjson.Raw("{}"))
	}
	if permissions != nil {
		ui.Set("permissions", permissions.Raw())
	}
	if app.Domain != "" {
		ui.Set("domain", rawschema.String(app.Domain))
	}
	if app.Border != nil {
		ui.Set("prefersBorder", mcpjson.Raw(strconv.FormatBool(*app.Border)))
	}
	return ui, nil
}

// withUI returns a _meta object with more members in its "ui".
func withUI(meta mcpjson.Raw, members rawschema.Object) (mcpjson.Raw, error) {
	if len(meta) > 0 {
		var err error
		if meta, err = mcpjson.AppendCompact(nil, meta); err != nil || meta.Kind() != mcpjson.Object {
			return nil, errors.New("its Meta is not a JSON object")
		}
	}
	if members == nil {
		return meta, nil
	}
	all, ui := rawschema.Open(meta), rawschema.Open(meta.Get("ui"))
	for _, m := range members {
		ui.Set(m.Name, m.Value)
	}
	all.Set("ui", ui.Raw())
	return all.Raw(), nil
}
