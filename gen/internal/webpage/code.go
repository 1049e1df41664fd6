package webpage

import (
	"regexp"
	"strings"
)

// Each pattern also matches comments and literals, capturing nothing, so that what
// they hold is passed over.
const (
	blockComment = `/\*(?s:.*?)(?:\*/|\z)`
	quoted       = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	literal      = `(?:"([^"\n]*)"|'([^'\n]*)')`
	// regexLiteral is told from a division by what precedes it.
	regexLiteral = `(?:[=(,:\[!&|?{;>]|\breturn)\s*/(?:[^*/\\\[\n]|` + regexPart + `)(?:[^/\\\[\n]|` + regexPart + `)*/`
	regexPart    = `\\.|\[(?:[^\]\\\n]|\\.)*\]`
	// scriptLiteral also takes a template literal, up to its first substitution.
	scriptLiteral = `(?:` + literal + "|`([^`$]*)[^`]*`)"
)

var (
	styleURL = regexp.MustCompile(`(?i)` + blockComment + `|@namespace[^;]*|@import\s*` + literal +
		`|\burl\(\s*(?:` + literal + `|([^\s)]+))|` + quoted)
	mapped = regexp.MustCompile(`:\s*"([^"]*)"|` + quoted)
	// scriptURL captures how an address is used, and then the address.
	scriptURL = regexp.MustCompile(blockComment + `|//.*` +
		`|(\b(?:fetch|WebSocket|EventSource|sendBeacon|import)\s*\(|\.open\s*\(\s*["'][A-Za-z]+["']\s*,|\.src\s*=|\bimport|\bfrom)\s*` + scriptLiteral +
		`|` + regexLiteral + `|` + quoted + "|`(?:[^`\\\\]|\\\\(?s:.))*`")
)

func (f *finder) styles(s span) {
	for _, groups := range f.matches(styleURL, s) {
		f.add(Resource, groups[0])
		last := &f.loads[len(f.loads)-1]
		last.URL = strings.Trim(last.URL, `"'`) // an attribute may have them as &quot;
	}
}

func (f *finder) importMap(s span) {
	for _, groups := range f.matches(mapped, s) {
		f.addScripted(Resource, groups[0])
	}
}

func (f *finder) script(s span) {
	for _, groups := range f.matches(scriptURL, s) {
		kind := Connect
		if use := f.text(groups[0]); use == "from" || strings.HasPrefix(use, "import") {
			kind = Resource
		} else if strings.HasPrefix(use, ".src") {
			kind = Source
		}
		// A substitution within the host leaves the origin unknown.
		address := groups[1]
		if f.document[address.end] != '$' || strings.Count(f.text(address), "/") > 2 {
			f.addScripted(kind, address)
		}
	}
}

func (f *finder) addScripted(kind Kind, s span) {
	f.loads = append(f.loads, Load{Kind: kind, URL: f.text(s), Offset: s.start, Scripted: true})
}
