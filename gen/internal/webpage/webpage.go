// Package webpage finds the addresses that an HTML document loads.
//
// It reads tags, style sheets and the literal addresses in scripts. It is
// for warnings: it runs nothing, so it misses an address that a script computes.
package webpage

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// A Kind says which list of a view's policy governs a load. Each is named as the
// option of //mcp:app.
type Kind string

// The kinds of load.
const (
	Connect  Kind = "connect"
	Resource Kind = "resources"
	Frame    Kind = "frames"
	Base     Kind = "base"
	// Source has no option. A script sets some element's src, so it is a Resource or a Frame.
	Source Kind = "src"
)

// A Load is one address that a document uses.
type Load struct {
	Kind   Kind
	URL    string
	Offset int // in bytes
	// Scripted says that it is in a script, so it may be only an address's start.
	Scripted bool
}

var (
	// markup matches a comment or a start tag, whose name and attributes it captures.
	markup    = regexp.MustCompile(`(?s)<!--.*?(?:-->|\z)|<([a-zA-Z][^\s/>]*)((?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)(?:>|\z)`)
	attribute = regexp.MustCompile(`([^\s/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))`)
	// candidate matches an entry of srcset, and captures its address.
	candidate = regexp.MustCompile(`([^\s,]\S*)[^,]*`)

	// endOfText holds the end tag of each element whose content is not markup.
	endOfText = map[string]*regexp.Regexp{
		"script": regexp.MustCompile(`(?i)</script|\z`), "style": regexp.MustCompile(`(?i)</style|\z`),
		"textarea": regexp.MustCompile(`(?i)</textarea|\z`), "title": regexp.MustCompile(`(?i)</title|\z`),
		"noscript": regexp.MustCompile(`(?i)</noscript|\z`),
	}

	// loading holds the attributes that load what they name, as "element attribute".
	loading = map[string]Kind{
		"script src": Resource, "img src": Resource, "input src": Resource, "audio src": Resource, "video src": Resource,
		"video poster": Resource, "source src": Resource, "track src": Resource, "image href": Resource,
		"iframe src": Frame, "base href": Base,
	}
	loadingLinks = []string{"stylesheet", "preload", "modulepreload"}
)

// Loads returns what a document loads, in order.
func Loads(document string) []Load {
	f := &finder{document: document}
	for at := 0; at < len(document); {
		m := markup.FindStringSubmatchIndex(document[at:])
		if m == nil {
			break
		}
		start := at
		if at += m[1]; m[2] < 0 {
			continue
		}
		name := strings.ToLower(document[start+m[2] : start+m[3]])
		attributes := f.attributes(span{start + m[4], start + m[5]})
		f.tag(name, attributes)
		if end := endOfText[name]; end != nil {
			content := span{at, at + end.FindStringIndex(document[at:])[0]}
			f.content(name, strings.ToLower(f.text(attributes["type"])), content)
			at = content.end
		}
	}
	slices.SortStableFunc(f.loads, func(a, b Load) int { return a.Offset - b.Offset })
	return f.loads
}

// A span is a part of the document.
type span struct{ start, end int }

type finder struct {
	document string
	loads    []Load
}

func (f *finder) text(s span) string { return f.document[s.start:s.end] }

// matches returns, for each match in s, the spans of the groups that took part.
func (f *finder) matches(pattern *regexp.Regexp, s span) (all [][]span) {
	for _, m := range pattern.FindAllStringSubmatchIndex(f.text(s), -1) {
		var groups []span
		for i := 2; i < len(m); i += 2 {
			if m[i] >= 0 {
				groups = append(groups, span{s.start + m[i], s.start + m[i+1]})
			}
		}
		if groups != nil {
			all = append(all, groups)
		}
	}
	return all
}

func (f *finder) add(kind Kind, s span) {
	f.loads = append(f.loads, Load{Kind: kind, URL: strings.TrimSpace(html.UnescapeString(f.text(s))), Offset: s.start})
}

func (f *finder) attributes(s span) map[string]span {
	values := map[string]span{}
	for _, groups := range slices.Backward(f.matches(attribute, s)) { // so that the first wins
		values[strings.ToLower(f.text(groups[0]))] = groups[1]
	}
	return values
}

func (f *finder) tag(element string, attributes map[string]span) {
	for name, value := range attributes {
		switch kind := loading[element+" "+name]; {
		case kind != "":
			f.add(kind, value)
		case name == "style":
			f.styles(value)
		case name == "srcset":
			for _, groups := range f.matches(candidate, value) {
				f.add(Resource, groups[0])
			}
		case element == "link" && name == "href":
			relations := strings.Fields(strings.ToLower(f.text(attributes["rel"])))
			if !slices.ContainsFunc(relations, func(r string) bool { return slices.Contains(loadingLinks, r) }) {
				continue
			}
			if kind = Resource; strings.EqualFold(f.text(attributes["as"]), "fetch") {
				kind = Connect
			}
			f.add(kind, value)
		}
	}
}

func (f *finder) content(element, mediaType string, s span) {
	switch {
	case element == "style":
		f.styles(s)
	case element != "script":
	case mediaType == "importmap":
		f.importMap(s)
	case mediaType == "" || mediaType == "module" || strings.HasSuffix(mediaType, "javascript"):
		f.script(s)
	}
}
