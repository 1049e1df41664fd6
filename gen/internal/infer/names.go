package infer

import (
	"cmp"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scope hands out names that differ from one another.
type scope struct {
	used  map[string]bool
	tried map[string]int // the last number put after each name
}

func newScope(taken ...string) *scope {
	s := &scope{used: map[string]bool{}, tried: map[string]int{}}
	for _, name := range taken {
		s.used[name] = true
	}
	return s
}

// claim returns want, with a number after it if need be.
func (s *scope) claim(want string) string {
	name, separator := want, ""
	if last, _ := utf8.DecodeLastRuneInString(want); unicode.IsDigit(last) {
		separator = "_"
	}
	for s.used[name] {
		s.tried[want]++
		name = want + separator + strconv.Itoa(s.tried[want]+1)
	}
	s.used[name] = true
	return name
}

// maxName is the most letters that a name has. Names grow with each level of a schema.
const maxName = 100

func joinName(prefix, name string) string {
	letters := []rune(prefix + name)
	return string(letters[:min(len(letters), maxName)])
}

// initialisms are the words that Go writes in capitals.
var initialisms = newScope(strings.Fields(`ACL AI API ASCII CPU CSS CSV DB DNS GUID HTML HTTP HTTPS ID IP JSON JWT LLM
	MCP MIME OS PDF PR RPC SDK SHA SQL SSH TCP TLS TTL UDP UI UID URI URL UTC UUID XML YAML`)...).used

// camel joins the words of any text in Go's way: user_id and userId are UserID.
// The result has only letters and digits, and may be empty.
func camel(text string) string {
	var b strings.Builder
	for _, word := range words(text) {
		upper := strings.ToUpper(word)
		switch stem, plural := strings.CutSuffix(upper, "S"); {
		case initialisms[upper]:
			b.WriteString(upper)
		case plural && initialisms[stem]:
			b.WriteString(stem + "s")
		default:
			first, size := utf8.DecodeRuneInString(word)
			b.WriteString(string(unicode.ToUpper(first)) + strings.ToLower(word[size:]))
		}
	}
	// A change of case can make a mark of a letter, as it does of İ.
	return joinName("", strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, b.String()))
}

// words splits text at punctuation, and where a capital starts a word.
func words(text string) (list []string) {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for field := range strings.FieldsFuncSeq(text, isBreak) {
		letters, start := []rune(field), 0
		for i := 1; i < len(letters); i++ {
			// The next word starts within HTTPServer, but not within URLs.
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1]) && (letters[i+1] != 's' || i+2 < len(letters) && unicode.IsLower(letters[i+2]))
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || beforeLower) {
				list, start = append(list, string(letters[start:i])), i
			}
		}
		list = append(list, string(letters[start:]))
	}
	return list
}

// exported puts an X before a name that has no capital to start with.
func exported(name string) string {
	if token.IsExported(name) {
		return name
	}
	return "X" + name
}

var signNames = map[rune]string{
	'+': "Plus", '-': "Minus", '<': "Less", '>': "Greater", '=': "Equal", '!': "Not", '*': "Star",
	'/': "Slash", '%': "Percent", '&': "And", '|': "Or", '~': "Tilde", '#': "Hash", ',': "Comma", '.': "Dot",
}

// valueName names an enum's value. Signs at either end count, as in "+1", "<=" and "c++".
func valueName(value string) string {
	isSign := func(r rune) bool { return signNames[r] != "" }
	spell := func(signs string) (name string) {
		for _, r := range joinName("", signs) {
			name += signNames[r]
		}
		return name
	}
	rest := strings.TrimLeftFunc(value, isSign)
	middle := strings.TrimRightFunc(rest, isSign)
	if value == "" {
		return "Empty"
	}
	return cmp.Or(joinName(spell(value[:len(value)-len(rest)])+camel(middle), spell(rest[len(middle):])), "Value")
}

// singular names the elements of a list.
func singular(name string) string {
	for _, rule := range [][2]string{
		{"Series", "SeriesItem"}, {"ies", "y"}, {"sses", "ss"}, {"tatuses", "tatus"}, {"liases", "lias"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"},
		{"ss", "ssItem"}, {"us", "usItem"}, {"is", "isItem"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(name, rule[0]); ok {
			return joinName(stem, rule[1])
		}
	}
	return joinName(name, "Item")
}
