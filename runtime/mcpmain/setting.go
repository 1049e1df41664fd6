package mcpmain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Setting is one value of a program's configuration. It is a flag and, after
// [UseEnv], an environment variable.
type Setting struct {
	// Name is the flag's name, such as "page-size".
	Name string
	// Usage is its text in --help.
	Usage string
	// Placeholder stands for its value there. Default: a word for its type.
	Placeholder string
	// Type is the value's type in JSON Schema. A "boolean" flag needs no value. An
	// "array" is comma-separated or JSON, and its flag may be repeated. An
	// "object" is JSON. Default: "string".
	Type string
	// Default is the text that stands in when no value is given.
	Default string
	// Required makes it a fault to have neither a value nor a default.
	Required bool
	// Secret gives the setting no flag, as other users can see a command line. It
	// is read from its variable, with or without UseEnv, or from the file that the
	// variable NAME_FILE names, less surrounding white space. The runtime's logs
	// and errors, those sent to clients included, then show "[secret]" for it, and
	// for its password if it is a URL, unless that is under 4 bytes long. So do the
	// default loggers of log and log/slog, unless the program replaces them.
	Secret bool

	// Decode reads one value, and may check it with the decoder's methods. The mode
	// is [mcpjson.Text], so the text "5" can be read as a number. Main calls it before
	// the setup functions, unless there is neither a value nor a default.
	Decode func(d *mcpjson.Decoder)
}

// Define adds settings. Main reports all their faults together, and exits with
// status 2. A setting takes the place of a built-in flag of its name, and gives
// way to an earlier setting, or to a flag that the program defined with package flag.
func Define(settings ...Setting) {
	for _, s := range settings {
		if !slices.ContainsFunc(process.Settings, func(other process.Setting) bool { return other.Flag().Name == s.Name }) {
			process.Settings = append(process.Settings, &setting{Setting: s})
		}
	}
}

// A setting is a Setting as a flag.Value and a process.Setting.
type setting struct {
	Setting
	given []string
}

func (s *setting) String() string   { return "" }
func (s *setting) IsBoolFlag() bool { return s.Type == "boolean" }

// Set leaves the checking to Load, so that one fault does not hide the next.
func (s *setting) Set(text string) error {
	s.given = append(s.given, text)
	return nil
}

func (s *setting) Flag() process.Flag {
	f := process.Flag{Secret: s.Secret}
	f.Name, f.Value, f.Usage = s.Name, s, strings.Join(strings.Fields(s.Usage), " ")
	if !s.IsBoolFlag() {
		f.Placeholder = cmp.Or(s.Placeholder, map[string]string{"array": "list", "object": "json"}[s.Type], s.Type, "string")
	}
	if !s.Secret {
		f.DefValue = s.Default
	}
	if s.Required && s.Default == "" {
		f.Usage = strings.TrimSpace(f.Usage + " (required)")
	}
	return f
}

func (s *setting) Load() (faults []string) {
	if s.Secret {
		if err := s.readSecret(); err != nil {
			return []string{err.Error()}
		}
	}
	if len(s.given) == 0 && s.Default != "" {
		s.given = []string{s.Default}
	}
	if s.Secret && len(s.given) > 0 {
		hide(s.given[0])
	}
	switch {
	case len(s.given) == 0 && s.Required:
		return []string{s.label() + " is required"}
	case len(s.given) == 0:
		return nil
	case !utf8.ValidString(strings.Join(s.given, ",")): // decoding would alter it
		return []string{s.label() + ": is not UTF-8 text"}
	}

	const key = "value"
	var d mcpjson.Decoder
	d.Reset(s.object(key), mcpjson.Text)
	for fields := d.Object([]mcpjson.Field{{Name: key, Required: true}}); fields.Next(); {
		s.Decode(&d)
	}
	if err := d.Err(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			path, problem, _ := strings.Cut(strings.TrimPrefix(line, "- "+key), ": ")
			if s.Secret {
				return []string{s.label() + ": " + withoutValue(problem)}
			}
			faults = append(faults, s.label()+path+": "+problem)
		}
	}
	return faults
}

// label names the setting as the user can give it.
func (s *setting) label() string {
	switch {
	case s.Secret:
		return process.Variable(s.Name)
	case process.Env.Read != nil:
		return "--" + s.Name + " (" + process.Variable(s.Name) + ")"
	}
	return "--" + s.Name
}

// object returns a JSON object whose one member is the setting's value.
func (s *setting) object(key string) []byte {
	var b wire.Builder
	b.Object("")
	last := s.given[len(s.given)-1]
	if on, err := strconv.ParseBool(last); err == nil && s.IsBoolFlag() {
		last = strconv.FormatBool(on) // 1 and 0 work, as for the built-in flags
	}
	if s.Type == "array" && !strings.HasPrefix(strings.TrimSpace(last), "[") {
		b.Array(key)
		for item := range strings.SplitSeq(strings.Join(s.given, ","), ",") {
			if item = strings.TrimSpace(item); item != "" {
				b.String("", item)
			}
		}
		b.EndArray()
	} else {
		b.String(key, last)
	}
	b.End()
	return b.B
}
