// Package directive parses //mcp: comments. One table of directives and their
// options drives the parser, the help and the reference page.
package directive

// A Spec describes a directive.
type Spec struct {
	Name    string
	Operand string // "NAME" if a word must come before the options
	On      string // what it is written above
	Doc     string
	Options []OptionSpec
	// OptionsOf names the directive under which the same options are listed, or is "".
	OptionsOf string
}

// An OptionSpec describes an option of a directive, or a key of a tag.
type OptionSpec struct {
	Name    string
	Value   string // a placeholder for the value; "" for a flag
	Bare    bool   // it may also be written with no value
	Repeats bool
	Doc     string
}

var (
	titleOption       = OptionSpec{Name: "title", Value: "TEXT", Doc: "A name for people to read."}
	iconOption        = OptionSpec{Name: "icon", Value: "URI", Doc: "An https: or data: URI of an image, or the path of a file to embed, from the package's folder."}
	darkIconOption    = OptionSpec{Name: "darkicon", Value: "URI", Doc: "The same for dark themes, beside icon."}
	descriptionOption = OptionSpec{Name: "description", Value: "TEXT", Doc: "Replaces the doc comment."}
	metaOption        = OptionSpec{Name: "meta", Value: "JSON", Doc: "An object to list as its _meta."}
	nameOption        = OptionSpec{Name: "name", Value: "NAME", Doc: "The name that clients use. Default: the Go name in snake_case."}
	toolsetOption     = OptionSpec{Name: "toolset", Value: "NAME", Doc: "The group that --toolsets selects it by."}
	scopeOption       = OptionSpec{Name: "scope", Value: "A,B", Doc: "OAuth scopes that a caller over HTTP must all hold."}
)

// toolOptions are those of //mcp:tool and //mcp:expose.
var toolOptions = []OptionSpec{
	nameOption,
	titleOption,
	descriptionOption,
	iconOption,
	darkIconOption,
	metaOption,
	{Name: "readonly", Doc: "It changes nothing, and so stays under --read-only."},
	{Name: "destructive", Doc: "It may delete or overwrite. Hosts assume so unless told destructive=false or readonly."},
	{Name: "idempotent", Doc: "Repeating a call has no further effect."},
	{Name: "openworld", Doc: "It reaches outside systems. Hosts assume so unless told openworld=false."},
	toolsetOption,
	{Name: "alias", Value: "A,B", Doc: "Former names: callable, but not listed."},
	{Name: "timeout", Value: "DURATION", Doc: "Cancels a call's context after this long, such as 30s."},
	{Name: "strict", Doc: "Turns off the repair of arguments."},
	scopeOption,
	{Name: "rate", Value: "RATE", Doc: "Limits the calls of each caller, as in 10/m, 5/h or 3/10s. Replicas that share a Redis count together."},
	{Name: "task", Value: "MODE", Bare: true, Doc: "Runs as a task for clients that support tasks. With task=required others are refused; with task=manual the task begins when the handler calls mcp.StartTask."},
	{Name: "output", Doc: "With output=false it has no output schema and no structuredContent: its JSON goes as text only."},
	{Name: "app", Value: "NAME", Doc: "The //mcp:app of this package in which hosts show its result."},
	{Name: "visibility", Value: "WHO", Doc: "Whom a host with Apps lets call it: app for views alone, or model for the model alone. Default: model,app."},
	{Name: "tags", Value: "KEY", Doc: "Fields with no json tag take their names and omitempty from this struct tag, such as url."},
}

// Specs lists every directive.
var Specs = []Spec{
	{Name: "server", On: "the package clause", Doc: "Describes the server, and generates NewMCPServer in any package.", Options: []OptionSpec{
		{Name: "name", Value: "NAME", Doc: "The server's name. Default: the folder's."},
		{Name: "version", Value: "TEXT", Doc: "The server's version. Default: the build's."},
		titleOption,
		iconOption,
		darkIconOption,
		{Name: "http", Doc: "The generated main also takes --http ADDR."},
		{Name: "strict", Doc: "Turns off the repair of arguments for every tool."},
		{Name: "schemas", Value: "PROFILE", Doc: "How input schemas are listed: full, portable or openai-strict. --schemas overrides it. Default: full."},
		{Name: "ignore", Value: "A,B", Doc: "Arguments that a host adds to calls: dropped for every tool that does not declare them, under strict too."},
		{Name: "include", Value: "PATTERNS", Doc: "Packages, as in ./store,./internal/..., that are generated too, and that the generated main registers, with their configuration and providers."},
		{Name: "env", Value: "PREFIX", Bare: true, Doc: "Each flag also reads the variable PREFIX_FLAG_NAME. //mcp:config implies it. Default prefix: the server's name."},
		{Name: "auth", Doc: "--http needs --auth-issuer and --auth-resource, or PREFIX_AUTH_TOKEN, or --no-auth."},
		{Name: "redis", Doc: "The generated main also takes --redis URL, which replicas share."},
		{Name: "otel", Doc: "The generated main sets up OpenTelemetry by the OTEL_* variables, and under http takes --metrics."},
	}},
	{Name: "defaults", On: "the package clause", Doc: "Sets what holds for every feature of the package.", Options: []OptionSpec{
		{Name: "toolset", Value: "NAME", Doc: "The toolset of each feature that names none."},
		{Name: "output", Doc: "With output=false no tool has an output schema, unless it says output=true."},
		{Name: "sqlnull", Doc: "The Null types of database/sql, such as sql.NullString, travel as optional plain values."},
	}},
	{Name: "instructions", On: "a string constant or variable", Doc: "Tells a model how to use the server."},
	{Name: "tool", On: "a function or method", Doc: "Offers a function for a model to call. It may be an interface's method.", Options: toolOptions},
	{Name: "expose", Operand: "METHOD", On: "a type: an alias, an interface or a struct", Doc: "Offers a method of the type as a tool, wherever the method is declared. Each //mcp:param belongs to the //mcp:expose above it.", Options: toolOptions, OptionsOf: "tool"},
	{Name: "resource", On: "a function, a method, or a string or []byte constant or variable", Doc: "Offers data for a client to read.", Options: []OptionSpec{
		{Name: "uri", Value: "URI", Doc: "Required. With {variables} it is an RFC 6570 template, whose variables are the function's arguments."},
		nameOption,
		titleOption,
		descriptionOption,
		iconOption,
		darkIconOption,
		metaOption,
		{Name: "mime", Value: "TYPE", Doc: "The media type. Default: text/plain, application/octet-stream or application/json, by the Go type."},
		{Name: "list", Value: "FUNC", Doc: "A function, or a method of the same receiver, that lists a template's instances."},
		{Name: "ttl", Value: "DURATION", Doc: "How long a client may keep what it read. Default: not at all."},
		{Name: "cache", Value: "SCOPE", Doc: "public if caches may share it between callers. Default: private."},
		toolsetOption,
		scopeOption,
	}},
	{Name: "prompt", On: "a function or method", Doc: "Offers a message template for a user to choose.", Options: []OptionSpec{
		nameOption, titleOption, descriptionOption, iconOption, darkIconOption, metaOption, toolsetOption, scopeOption,
	}},
	{Name: "app", On: "a string or []byte constant or variable", Doc: "Serves an HTML document at ui://SERVER/NAME, as a view for the results of the tools that name it.", Options: []OptionSpec{
		nameOption, titleOption, descriptionOption, iconOption, darkIconOption, metaOption,
		{Name: "connect", Value: "ORIGINS", Doc: "Origins for fetch, XMLHttpRequest and WebSocket, as in https://api.example.com,wss://*.example.com. Default: none."},
		{Name: "resources", Value: "ORIGINS", Doc: "Origins of scripts, styles, images, fonts and media. Default: none."},
		{Name: "frames", Value: "ORIGINS", Doc: "Origins of nested frames. Default: none."},
		{Name: "base", Value: "ORIGINS", Doc: "Origins that a base element may name. Default: none."},
		{Name: "permissions", Value: "A,B", Doc: "Asks the host for any of camera, microphone, geolocation and clipboardWrite."},
		{Name: "domain", Value: "TEXT", Doc: "Asks for an origin of its own, in the form that the host documents."},
		{Name: "border", Doc: "Asks the host to draw a border and a background, or with border=false not to. Default: the host decides."},
		toolsetOption, scopeOption,
	}},
	{Name: "skills", On: "an embed.FS variable", Doc: "Serves each of its folders that has a SKILL.md as a skill, at skill://NAME/SKILL.md.", Options: []OptionSpec{
		toolsetOption, scopeOption,
	}},
	{Name: "param", Operand: "NAME", On: "a tool, resource or prompt", Doc: "Describes the plain parameter with that Go name. All but the first two are also the keys of a field's jsonschema tag.", Options: append([]OptionSpec{
		{Name: "name", Value: "NAME", Doc: "The name that clients use. Default: the Go name in snake_case."},
		{Name: "hidden", Doc: `It is optional, and accepted but not advertised. On a field, write the tag mcp:"hidden".`},
	}, TagKeys...)},
	{Name: "complete", On: "a function or method", Doc: "Suggests values for an argument. Write it again, with every option, to serve another argument too.", Options: []OptionSpec{
		{Name: "prompt", Value: "NAME", Doc: "The prompt that has the argument."},
		{Name: "resource", Value: "NAME", Doc: "The resource that has the argument."},
		{Name: "arg", Value: "NAME", Doc: "Required. The argument's name, as clients see it."},
	}},
	{Name: "enum", On: "a named string or integer type", Doc: "Makes an enum of the type's constants. A string type of your module with two or more is one already.", Options: []OptionSpec{
		{Name: "off", Doc: "Leaves the type a plain string. On a constant, leaves that constant out."},
	}},
	{Name: "union", On: "an interface type", Doc: "Makes it one of the package's types that implement it.", Options: []OptionSpec{
		{Name: "key", Value: "NAME", Doc: "The property that names the variant, which is a struct. Default: type."},
		{Name: "untagged", Doc: "There is no such property. The variants differ in JSON type or in a required property, and need not be structs."},
	}},
	{Name: "convert", On: "a function of one value, which may also return an error", Doc: "Makes one type travel as another, wherever this package's features use it.", Options: []OptionSpec{
		{Name: "in", Doc: "On func(W) T: an argument of type T is sent as a W."},
		{Name: "out", Doc: "On func(T) W: a result of type T is sent as a W."},
	}},
	{Name: "value", Operand: "NAME", On: "an enum's constant or a union's variant", Doc: "Sets its name on the wire.", Options: []OptionSpec{titleOption}},
	{Name: "form", On: "a flat struct type", Doc: "Generates a function that asks the user to fill it in: AskProfile for Profile."},
	{Name: "config", On: "a struct type", Doc: "Makes each field a flag and an environment variable of the generated main."},
	{Name: "provide", On: "a function or method that returns a value", Doc: "Has the generated main make a receiver, or what another provider needs, with it. It may also return a func() that cleans up, and an error."},
	{Name: "setup", On: "a function or method", Doc: "Has the generated main call it before serving. It may take the *mcp.Server, the *mcphttp.Options and provided values, and return an error."},
	{Name: "ready", On: "a func(context.Context) error, or such a method", Doc: "Makes it a check behind /readyz of the generated main."},
}

// TagKeys are the keys of a jsonschema tag, and the options of //mcp:param.
var TagKeys = []OptionSpec{
	{Name: "description", Value: "TEXT", Doc: "What it is for. On a field, the comment serves."},
	titleOption,
	{Name: "required", Doc: "It must be sent, even if it is a pointer, omitempty or omitzero."},
	{Name: "nullable", Doc: "null is a valid value."},
	{Name: "default", Value: "VALUE", Repeats: true, Doc: "The value when it is not sent. Repeat it for each item of an array."},
	{Name: "example", Value: "VALUE", Repeats: true, Doc: "An example. Repeat it for more."},
	{Name: "enum", Value: "VALUE", Bare: true, Repeats: true, Doc: "An allowed value. Repeat it for each. With no value, allows the constants of another module's string type."},
	{Name: "type", Value: "TYPE", Doc: "The JSON type of a raw value, an any, or a type with JSON methods."},
	{Name: "minimum", Value: "NUMBER", Doc: "The least value."},
	{Name: "maximum", Value: "NUMBER", Doc: "The greatest value."},
	{Name: "exclusiveMinimum", Value: "NUMBER", Doc: "The value must be greater."},
	{Name: "exclusiveMaximum", Value: "NUMBER", Doc: "The value must be less."},
	{Name: "multipleOf", Value: "NUMBER", Doc: "The value must be a multiple of it."},
	{Name: "minLength", Value: "N", Doc: "The fewest code points in a string."},
	{Name: "maxLength", Value: "N", Doc: "The most code points in a string."},
	{Name: "pattern", Value: "REGEXP", Doc: "A regular expression that a string must contain a match of."},
	{Name: "format", Value: "FORMAT", Doc: "A standard string format, such as email, uri or uuid. On a time.Time, date means a plain date."},
	{Name: "minItems", Value: "N", Doc: "The fewest items in an array."},
	{Name: "maxItems", Value: "N", Doc: "The most items in an array."},
	{Name: "uniqueItems", Doc: "No two items may be equal."},
	{Name: "header", Value: "NAME", Doc: "Mirrors a tool's string, integer or boolean argument in the HTTP header Mcp-Param-NAME."},
}

func findSpec(name string) *Spec {
	for i := range Specs {
		if Specs[i].Name == name {
			return &Specs[i]
		}
	}
	return nil
}

func findOption(options []OptionSpec, name string) *OptionSpec {
	for i := range options {
		if options[i].Name == name {
			return &options[i]
		}
	}
	return nil
}

func optionNames(options []OptionSpec) []string {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = o.Name
	}
	return names
}
