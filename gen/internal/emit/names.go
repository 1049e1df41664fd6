package emit

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// names hands out identifiers. No two things in the file share one, except for
// locals with the same job, so nothing of ours or of the user's is ever hidden.
type names struct {
	pkg     *model.Package
	used    map[string]bool
	tried   map[string]int // the last suffix given to each name
	locals  map[string]string
	imports map[string]string // by path
}

func newNames(pkg *model.Package) names {
	n := names{
		pkg:     pkg,
		used:    map[string]bool{"RegisterMCP": true, "NewMCPServer": true, "main": true, "init": true, "_": true},
		tried:   map[string]int{},
		locals:  map[string]string{},
		imports: map[string]string{},
	}
	for _, form := range pkg.Forms {
		n.used[form.Func] = true
	}
	return n
}

// claim returns want, with a number after it if need be.
func (n *names) claim(want string) string {
	name := want
	for n.used[name] || n.pkg.Taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.tried[want]++
		name = want + strconv.Itoa(n.tried[want]+1)
	}
	n.used[name] = true
	return name
}

// local returns the variable that has a job, such as "err", in every function.
func (n *names) local(job string) *jen.Statement { return jen.Id(n.localName(job)) }

func (n *names) localName(job string) string {
	name, ok := n.locals[job]
	if !ok {
		name = n.claim(job)
		n.locals[job] = name
	}
	return name
}

// selector writes x.name as one token. Most of a file is selectors, and jennifer's
// Dot, which makes three, is slower to build and to render.
func selector(x, name string) *jen.Statement { return jen.Id(x + "." + name) }

// nested is local for a variable within depth loops that have their own.
func (n *names) nested(job string, depth int) *jen.Statement {
	if depth > 0 {
		job += strconv.Itoa(depth + 1)
	}
	return n.local(job)
}

func (n *names) importName(path, pkgName string) string {
	name, ok := n.imports[path]
	if !ok {
		name = n.claim(pkgName)
		n.imports[path] = name
	}
	return name
}

// qual refers to a name in a package that is named after its path.
func (n *names) qual(path, name string) *jen.Statement {
	return selector(n.importName(path, path[strings.LastIndex(path, "/")+1:]), name)
}

func (n *names) mcp(name string) *jen.Statement  { return n.qual(model.MCPPath, name) }
func (n *names) json(name string) *jen.Statement { return n.qual(model.JSONPath, name) }

// spell writes a type.
func (n *names) spell(spelling model.Spelling) *jen.Statement {
	var b strings.Builder
	for _, piece := range spelling {
		if piece.PkgPath != "" {
			b.WriteString(n.importName(piece.PkgPath, piece.PkgName) + ".")
		}
		b.WriteString(piece.Text)
	}
	return jen.Id(b.String())
}

// maxHint is the most of a hint that a name takes. Hints grow with each level
// of unnamed types.
const maxHint = 100

func shortHint(hint string) string {
	letters := []rune(hint)
	return string(letters[:min(len(letters), maxHint)])
}

// title names a defined type within other names: Issue, GithubIssue, or
// PageIssue for Page[Issue]. It is "" for any other type.
func (n *names) title(t *model.Type) string {
	if t.Name == "" {
		return ""
	}
	title := camel(t.Name)
	if t.PkgPath != n.pkg.Path && !strings.EqualFold(t.PkgName, t.Name) {
		title = camel(t.PkgName) + title
	}
	if _, args, ok := strings.Cut(t.Go.String(), "["); ok && len(args) < 40 {
		title += camel(args)
	}
	return title
}

// camel joins the words of any text into an exported identifier's tail.
func camel(text string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		b.WriteString(string(letters))
	}
	return b.String()
}

// lowerFirst unexports a name, with its leading initialism: DB is db, and
// HTTPClient is httpClient.
func lowerFirst(name string) string {
	letters := []rune(name)
	for i, r := range letters {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(r)
	}
	if len(letters) == 0 || !unicode.IsLetter(letters[0]) || unicode.IsUpper(letters[0]) {
		return "x" + string(letters)
	}
	return string(letters)
}
