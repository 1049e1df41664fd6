package analyze

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/webpage"
	"github.com/mcpgen/mcpgen/internal/appui"
)

// maxViewWarnings keeps a generated page from burying other diagnostics.
const maxViewWarnings = 20

// checkView checks an app's HTML, as far as it is known before the program runs.
func (a *analyzer) checkView(m mark, r *model.Resource) {
	reader := &viewReader{analyzer: a}
	reader.object(m.obj)
	view := &reader.text
	switch html := strings.TrimPrefix(view.String(), "\uFEFF"); {
	case !utf8.ValidString(html) && !view.partial:
		a.Errorf(m.Pos, "the HTML of app %q is not UTF-8", r.Name).Hint("save the file as UTF-8")
	case strings.TrimSpace(html) == "" && !view.partial:
		a.Errorf(m.Pos, "the HTML of app %q is empty", r.Name).Hint("write a document that starts with <!doctype html>")
	default:
		a.warnBlockedLoads(view, r)
	}
}

// warnBlockedLoads reports, once each, the addresses that a host would not load.
func (a *analyzer) warnBlockedLoads(view *viewText, r *model.Resource) {
	declared := map[webpage.Kind][]string{
		webpage.Connect: r.App.Connect, webpage.Resource: r.App.Resources, webpage.Frame: r.App.Frames, webpage.Base: r.App.Base,
		webpage.Source: slices.Concat(r.App.Resources, r.App.Frames),
	}
	warned := map[string]bool{}
	warn := func(load webpage.Load, message, hint string) {
		if !warned[message+hint] && len(warned) < maxViewWarnings {
			warned[message+hint] = true
			a.At(view.position(load.Offset), message).Hint("%s", hint).Warning = true
		}
	}
	var base *appui.Origin
	for _, load := range webpage.Loads(view.String()) {
		origin, absolute := originOf(load.URL)
		switch {
		case absolute && load.Kind == webpage.Base:
			base = &origin
		case absolute:
		case !isRelative(load) || view.partial:
			continue
		case base != nil:
			origin = *base
		default:
			warn(load, fmt.Sprintf("app %q loads %q, but a view is served with no files beside it", r.Name, load.URL),
				"put its content in the page, or load it from an https: origin that //mcp:app declares")
			continue
		}
		allows := func(text string) bool {
			entry, _ := appui.ParseOrigin(text, true) // it has been checked
			return entry.Allows(origin)
		}
		if slices.ContainsFunc(declared[load.Kind], allows) {
			continue
		}
		option := func(kind webpage.Kind) string {
			return string(kind) + "=" + strings.Join(append(slices.Clone(declared[kind]), origin.String()), ",")
		}
		remedy := option(load.Kind)
		if load.Kind == webpage.Source {
			remedy = option(webpage.Resource) + " or, if it is a frame, " + option(webpage.Frame)
		}
		warn(load, fmt.Sprintf("app %q loads from %s, which it does not declare, so hosts will block that", r.Name, origin), "give its //mcp:app "+remedy)
	}
}

// originOf returns the origin of an absolute address on the web.
func originOf(address string) (appui.Origin, bool) {
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	scheme, host, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	origin, err := appui.ParseOrigin(scheme+"://"+host[strings.LastIndexByte(host, '@')+1:], true)
	return origin, err == nil
}

// isRelative reports whether a load names a file beside the document. A name in a
// script may be a module's, and one with braces a template's placeholder.
func isRelative(load webpage.Load) bool {
	address := load.URL
	if load.Scripted && !strings.HasPrefix(address, "/") && !strings.HasPrefix(address, ".") {
		return false
	}
	return load.Kind != webpage.Base && address != "" && address[0] != '#' &&
		!strings.HasPrefix(address, "//") && !uriScheme.MatchString(address) && !strings.Contains(address, "{")
}
