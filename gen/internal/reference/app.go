package reference

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

// appFacts says what a tool's or a view's _meta tells hosts of the Apps extension.
func appFacts(f *manifest.Feature) (facts []string) {
	ui := f.UI()
	facts = labelled("App", ui.App)
	switch {
	case ui.NoModel && ui.NoViews:
		facts = append(facts, "Offered to neither the model nor views.")
	case ui.NoModel:
		facts = append(facts, "For views alone.")
	case ui.NoViews:
		facts = append(facts, "Views cannot call it.")
	}
	if f.IsApp() && len(slices.Concat(ui.Origins[:]...)) == 0 {
		facts = append(facts, "Reaches no origin.")
	}
	for i, purpose := range manifest.OriginPurposes {
		facts = append(facts, labelled(strings.ToUpper(purpose.Verb[:1])+purpose.Verb[1:], ui.Origins[i]...)...)
	}
	facts = slices.Concat(facts, labelled("Permissions", ui.Permissions...), labelled("Domain", ui.Domain))
	switch ui.Border {
	case "true":
		facts = append(facts, "Asks for a border.")
	case "false":
		facts = append(facts, "Asks for no border.")
	}
	return facts
}
