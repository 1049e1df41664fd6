package core

import "github.com/mcpgen/mcpgen/runtime/internal/profile"

// A View is the part of a server that a sender has asked to see. It can only take
// features away from those that the sender is offered.
type View struct {
	// Toolsets and Tools select as the options of those names do, unless nil.
	Toolsets, Tools []string
	ReadOnly        bool
	// Schemas, if not nil, replaces the server's profile.
	Schemas *profile.Profile
}
