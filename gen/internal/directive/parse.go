package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/suggest"
)

const prefix = "//mcp:"

// A Directive is one directive, with the lines that continue it.
type Directive struct {
	*Spec
	Pos        token.Pos
	Operand    string
	OperandPos token.Pos
	Options    Options
	// Owner is, for an //mcp:param, the nearest //mcp:expose above it, or nil.
	Owner *Directive
	// Faulty says that part of it was reported and dropped, so that what now
	// seems missing is not worth a second message.
	Faulty bool
}

// An Option is a known option, or tag key, in a valid form.
type Option struct {
	Name, Value   string // a flag's Value is "true" or "false"
	Bare          bool   // it was written without a value
	Pos, ValuePos token.Pos
}

// Options are the options of a directive or tag, in the order written.
type Options []Option

// Get returns the first option of that name, or nil.
func (opts Options) Get(name string) *Option {
	if i := slices.IndexFunc(opts, func(o Option) bool { return o.Name == name }); i >= 0 {
		return &opts[i]
	}
	return nil
}

// Value returns an option's value, or "".
func (opts Options) Value(name string) string {
	if o := opts.Get(name); o != nil {
		return o.Value
	}
	return ""
}

// Flag reports whether a flag is on.
func (opts Options) Flag(name string) bool { return opts.Value(name) == "true" }

// A Reporter records a fault.
type Reporter func(pos token.Pos, format string, args ...any) *diag.Diagnostic

// Parse returns the directives in a comment group, and reports whatever in it
// is, or looks like, a faulty one.
func Parse(group *ast.CommentGroup, errorf Reporter) []*Directive {
	var found []*Directive
	var expose *Directive
	for _, c := range group.List {
		d := parseLine(c, errorf)
		if d == nil {
			continue
		}
		if d.Name == "param" {
			d.Owner = expose
		}
		options := d.Options
		if earlier := continued(found, d); earlier != nil {
			earlier.Faulty = earlier.Faulty || d.Faulty
			d = earlier
		} else {
			d.Options = nil
			found = append(found, d)
		}
		if d.Name == "expose" {
			expose = d
		}
		for _, o := range options {
			d.Faulty = !d.Options.add(o, d.Spec.Options, prefix+d.Name, errorf) || d.Faulty
		}
	}
	return found
}

// continued returns the directive that d continues, or nil.
func continued(found []*Directive, d *Directive) *Directive {
	for _, earlier := range slices.Backward(found) {
		if earlier.Spec != d.Spec || earlier.Operand != d.Operand || earlier.Owner != d.Owner {
			continue
		}
		if d.Name == "complete" && d.Options.Get("arg") != nil && earlier.Options.Get("arg") != nil {
			return nil
		}
		return earlier
	}
	return nil
}

// lookalike matches comments that were probably meant as directives. Text
// indented by a tab is a code block that shows one.
var lookalike = regexp.MustCompile(`(?i)^(?://+|/\*+) *[@+]?((?:mcp|mcpgen|mpc) *: *)([a-z]+)(.*)`)

// Mentioned reports whether a comment is a directive, or is reported by Parse
// as a failed attempt at one.
func Mentioned(c *ast.Comment) bool {
	return strings.HasPrefix(c.Text, prefix) || intended(c) != nil
}

// intended returns the directive that a misspaced comment was meant to be.
func intended(c *ast.Comment) *Spec {
	m := lookalike.FindStringSubmatch(c.Text)
	if m == nil {
		return nil
	}
	intro, name, rest := m[1], m[2], m[3]
	spec := findSpec(suggest.Nearest(name, specNames()))
	// A heading such as "MCP: Tools" is too far off.
	if spec == nil || strings.HasSuffix(intro, " ") && (name != spec.Name || intro != strings.ToLower(intro)) {
		return nil
	}
	// Prose such as "mcp:tool marks a tool" or "MCP: tools are listed here".
	words := strings.Fields(strings.TrimSuffix(rest, "*/"))
	if spec.Operand != "" && len(words) > 0 {
		words = words[1:]
	}
	if len(words) > 0 && !strings.Contains(words[0], "=") && suggest.Nearest(words[0], optionNames(spec.Options)) == "" {
		return nil
	}
	return spec
}

func specNames() []string {
	names := make([]string, len(Specs))
	for i, s := range Specs {
		names[i] = s.Name
	}
	return names
}

// parseLine returns a comment's directive, with its options unchecked.
func parseLine(c *ast.Comment, errorf Reporter) *Directive {
	rest, exact := strings.CutPrefix(c.Text, prefix)
	if !exact || rest != strings.TrimLeftFunc(rest, unicode.IsSpace) {
		if spec := intended(c); spec != nil {
			fault := errorf(c.Pos(), "this comment is not a directive, and would be ignored").
				Hint("write %s%s, in lower case and with no spaces", prefix, spec.Name)
			if m := lookalike.FindStringSubmatch(c.Text); strings.HasPrefix(c.Text, "//") && strings.EqualFold(m[2], spec.Name) {
				fault.Replace(strings.TrimSuffix(m[0], m[3]), prefix+spec.Name)
			}
			return nil
		}
		if !exact {
			return nil
		}
	}

	s := scanner{text: c.Text, base: c.Pos(), at: len(prefix), errorf: errorf}
	namePos := s.pos()
	name := s.until(unicode.IsSpace)
	d := &Directive{Spec: findSpec(name), Pos: c.Pos()}
	if d.Spec == nil {
		errorf(namePos, "unknown directive %q", prefix+name).Respell(name, "the directives are", specNames())
		return nil
	}
	if d.Spec.Operand != "" {
		more := s.more()
		d.OperandPos = s.pos()
		quoted := more && isQuote(s.text[s.at])
		operand, ok := s.value()
		if !ok {
			return nil
		}
		if operand == "" && !quoted || !quoted && strings.Contains(operand, "=") {
			errorf(d.OperandPos, "%s%s needs a name first", prefix, name).Hint("write %s", d.syntax())
			return nil
		}
		d.Operand = operand
	}
	for s.more() {
		o, ok := s.option()
		if !ok {
			d.Faulty = true
			break
		}
		d.Options = append(d.Options, o)
	}
	return d
}

// add appends o if the specs allow it as written, and otherwise reports it.
func (opts *Options) add(o Option, specs []OptionSpec, owner string, errorf Reporter) bool {
	spec := findOption(specs, o.Name)
	switch {
	case len(specs) == 0:
		errorf(o.Pos, "%s takes no options", owner).Hint("remove %q", o.Name)
	case spec == nil:
		d := errorf(o.Pos, "unknown option %q for %s", o.Name, owner).Respell(o.Name, "the options are", optionNames(specs))
		if n := len(*opts); n > 0 && o.Bare && suggest.Nearest(o.Name, optionNames(specs)) == "" {
			if last := (*opts)[n-1]; findOption(specs, last.Name).Value == "TEXT" && strings.HasPrefix(owner, prefix) {
				d.Hint("quote a value that has spaces: %s=\"%s %s\"", last.Name, last.Value, o.Name)
			}
		}
	case !spec.Repeats && opts.Get(o.Name) != nil:
		errorf(o.Pos, "%s is given twice", o.Name).Hint("remove one")
	case spec.Value == "" && !o.Bare && o.Value != "true" && o.Value != "false":
		errorf(o.ValuePos, "%s is a flag, and cannot be %q", o.Name, o.Value).Hint("write %s or %[1]s=false", o.Name)
	case spec.Value != "" && (o.Bare && !spec.Bare || !o.Bare && o.Value == "" && !spec.Repeats):
		errorf(o.Pos, "%s needs a value", o.Name).Hint("write %s=%s", o.Name, spec.Value)
	case !utf8.ValidString(o.Value):
		errorf(o.ValuePos, "the value of %s is not valid UTF-8", o.Name).Hint(`write characters as themselves, or as \u escapes`)
	default:
		if spec.Value == "" && o.Bare {
			o.Value = "true"
		}
		*opts = append(*opts, o)
		return true
	}
	return false
}

// A scanner reads the words of one directive.
type scanner struct {
	text   string
	base   token.Pos
	at     int
	errorf Reporter
}

func (s *scanner) pos() token.Pos { return s.base + token.Pos(s.at) }

func (s *scanner) until(stop func(rune) bool) string {
	rest := s.text[s.at:]
	if i := strings.IndexFunc(rest, stop); i >= 0 {
		rest = rest[:i]
	}
	s.at += len(rest)
	return rest
}

// more skips spaces, and reports whether anything but a comment follows.
func (s *scanner) more() bool {
	s.until(func(r rune) bool { return !unicode.IsSpace(r) })
	if strings.HasPrefix(s.text[s.at:], "//") {
		s.at = len(s.text)
	}
	return s.at < len(s.text)
}

func (s *scanner) option() (Option, bool) {
	o := Option{Pos: s.pos()}
	o.Name = s.until(func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
	if o.Name == "" {
		s.errorf(o.Pos, `"=" must follow an option's name directly`).Hint("write key=value, with no spaces")
		return o, false
	}
	if !strings.HasPrefix(s.text[s.at:], "=") {
		o.Bare, o.ValuePos = true, o.Pos
		return o, true
	}
	s.at++
	o.ValuePos = s.pos()
	var ok bool
	o.Value, ok = s.value()
	return o, ok
}

func isQuote(c byte) bool { return c == '"' || c == '`' }

func (s *scanner) value() (string, bool) {
	rest, start := s.text[s.at:], s.pos()
	if r, _ := utf8.DecodeRuneInString(rest); strings.ContainsRune("'‘“„", r) {
		s.errorf(start, "%c does not quote a value", r).Hint(`use plain double quotes: "like this"`)
		return "", false
	}
	if rest == "" || !isQuote(rest[0]) {
		return s.until(unicode.IsSpace), true
	}
	quoted, err := strconv.QuotedPrefix(rest)
	if err != nil {
		s.errorf(start, "this is not a valid Go string").Hint("close the quote and double each backslash, or use `back quotes`")
		return "", false
	}
	s.at += len(quoted)
	if end := s.pos(); s.until(unicode.IsSpace) != "" {
		s.errorf(end, "text follows the closing quote").Hint("separate options with spaces")
		return "", false
	}
	value, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
	return value, true
}
