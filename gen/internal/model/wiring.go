package model

import (
	"time"
)

// Import paths of the packages that generated code calls only if it is asked to.
const (
	MainPath  = "github.com/mcpgen/mcpgen/runtime/mcpmain"
	AuthPath  = "github.com/mcpgen/mcpgen/runtime/mcpauth"
	RedisPath = "github.com/mcpgen/mcpgen/runtime/mcpredis"
	OtelPath  = "github.com/mcpgen/mcpgen/runtime/mcpotel"
	RatePath  = "github.com/mcpgen/mcpgen/runtime/mcprate"
)

// A Rate is a tool's limit: Count calls in each period Per.
type Rate struct {
	Count int
	Per   time.Duration
}

// Wiring is what a generated main does before it serves, in the order of the
// fields. It covers the server's own package and those that it includes.
type Wiring struct {
	// EnvPrefix starts the name of each variable. It is "" if flags have none.
	EnvPrefix string
	// Slog says that the program's own log records should go through the server's.
	Slog              bool
	Configs           []*Config
	Auth, Otel, Redis bool

	// Providers holds those that are needed, each after the ones that it needs.
	Providers []*Call
	// Registrations are the calls of RegisterMCP, the server's own first.
	Registrations []*Call
	Setups        []*Call
	Checks        []*Check
}

// A Config is a struct under //mcp:config.
type Config struct {
	Type     Spelling
	Variable *Variable
	Settings []*Setting
}

// A Setting is a field of a Config, or of a struct within it. Its Name is that of
// its flag, and its Via leads from the Config.
type Setting struct {
	Field
	JSONType string // "" if it may be any
	Secret   bool
}

// SettingFields returns the fields of every setting, under their flags' names.
// What a secret's tag says of its value is left out.
func (w *Wiring) SettingFields() []*Field {
	var fields []*Field
	for _, c := range w.Configs {
		for _, s := range c.Settings {
			f := s.Field
			if s.Secret {
				f.Default, f.Examples, f.Constraints.Enum = "", nil, nil
			}
			fields = append(fields, &f)
		}
	}
	return fields
}

// A Variable of main holds a configuration, or what a provider made.
type Variable struct {
	// Name and PkgName are those of its type, or else of its provider.
	Name, PkgName string
	// Own says that Name is declared in the server's own package.
	Own bool
}

// A Call is one that main makes of a function or method of the user's.
type Call struct {
	// Func is the function's name, and the package that declares it, if that is
	// not the server's own.
	Func     Piece
	Receiver *Argument // nil for a function
	Args     []Argument

	Result  *Variable // of a provider
	Cleanup bool      // a func() follows the result
	Error   bool      // its last result is an error
}

// A Check is a func(context.Context) error behind /readyz. Its Call has no Args.
type Check struct {
	Name string
	*Call
}

// An Argument is a value that main passes.
type Argument struct {
	Kind     ArgumentKind
	Variable *Variable // of an ArgVariable
	Type     Spelling  // of an ArgEmpty
	// Operator goes before it: "&", "*" or "".
	Operator string
}

// An ArgumentKind says where an Argument comes from.
type ArgumentKind int

// The kinds of argument.
const (
	ArgVariable    ArgumentKind = iota
	ArgEmpty                    // a literal of an empty struct
	ArgContext                  // mcpmain.Context
	ArgServer                   // the *mcp.Server
	ArgHTTPOptions              // the *mcphttp.Options
)

func (n needs) wiring(w *Wiring) {
	if w == nil {
		return
	}
	n.add(true, "error", "nil")
	n.add(w.Configs != nil, "true")
	n.decoded(&Type{Kind: Struct, Fields: w.SettingFields()})
}
