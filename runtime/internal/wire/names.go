package wire

// Methods of requests.
const (
	Initialize    = "initialize"
	Discover      = "server/discover"
	Ping          = "ping"
	SetLevel      = "logging/setLevel"
	ListTools     = "tools/list"
	CallTool      = "tools/call"
	ListResources = "resources/list"
	ListTemplates = "resources/templates/list"
	ReadResource  = "resources/read"
	Subscribe     = "resources/subscribe"
	Unsubscribe   = "resources/unsubscribe"
	ListPrompts   = "prompts/list"
	GetPrompt     = "prompts/get"
	Complete      = "completion/complete"
	Listen        = "subscriptions/listen"
	GetTask       = "tasks/get"
	UpdateTask    = "tasks/update"
	CancelTask    = "tasks/cancel"

	Elicit        = "elicitation/create"
	CreateMessage = "sampling/createMessage"
	ListRoots     = "roots/list"
)

// Methods of notifications.
const (
	Initialized      = "notifications/initialized"
	Cancelled        = "notifications/cancelled"
	Progress         = "notifications/progress"
	LogMessage       = "notifications/message"
	Acknowledged     = "notifications/subscriptions/acknowledged"
	ToolsChanged     = "notifications/tools/list_changed"
	PromptsChanged   = "notifications/prompts/list_changed"
	ResourcesChanged = "notifications/resources/list_changed"
	ResourceUpdated  = "notifications/resources/updated"
)

// Keys of _meta, and the name of the tasks extension.
const (
	MetaVersion       = "io.modelcontextprotocol/protocolVersion"
	MetaCapabilities  = "io.modelcontextprotocol/clientCapabilities"
	MetaClientInfo    = "io.modelcontextprotocol/clientInfo"
	MetaLogLevel      = "io.modelcontextprotocol/logLevel"
	MetaServerInfo    = "io.modelcontextprotocol/serverInfo"
	MetaSubscription  = "io.modelcontextprotocol/subscriptionId"
	MetaProgressToken = "progressToken"

	TasksExtension = "io.modelcontextprotocol/tasks"
)

// NeedMeta ends the refusal of a request that has no session and too little _meta.
const NeedMeta = `give "` + MetaVersion + `" and "` + MetaCapabilities + `" in params._meta`

// HTTP headers, spelled as net/http keys them.
const (
	HeaderSession     = "Mcp-Session-Id"
	HeaderVersion     = "Mcp-Protocol-Version"
	HeaderMethod      = "Mcp-Method"
	HeaderName        = "Mcp-Name"
	HeaderParamPrefix = "Mcp-Param-"
)

// Error codes.
const (
	CodeParseError         = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternalError      = -32603
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
	// CodeURLRequired is 2025-11-25's refusal of a request until the user has visited a page.
	CodeURLRequired = -32042
)

// NameParam returns the parameter that names the subject of a method, which
// Mcp-Name mirrors, or "" if the method has none.
func NameParam(method string) string {
	switch method {
	case CallTool, GetPrompt:
		return "name"
	case ReadResource:
		return "uri"
	case GetTask, UpdateTask, CancelTask:
		return "taskId"
	}
	return ""
}
