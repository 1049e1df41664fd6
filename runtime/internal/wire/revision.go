// Package wire holds what both ends of a connection know about MCP's bytes:
// the revisions and what each has, JSON-RPC envelopes, and mirrored headers.
package wire

// A Revision is a version of the protocol. The zero value is none.
type Revision uint8

// The revisions, oldest first.
const (
	Rev20241105 Revision = iota + 1
	Rev20250326
	Rev20250618
	Rev20251125
	Rev20260728

	Latest          = Rev20260728
	LatestHandshake = Rev20251125
)

var revisionNames = [...]string{"", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}

// ParseRevision returns the revision of that name, or zero.
func ParseRevision[T string | []byte](name T) Revision {
	for r := Latest; r > 0; r-- {
		if revisionNames[r] == string(name) {
			return r
		}
	}
	return 0
}

func (r Revision) String() string { return revisionNames[r] }

// Modern reports whether requests stand alone, with no handshake.
func (r Revision) Modern() bool { return r >= Rev20260728 }

// Revisions returns the names of the revisions from Latest back to oldest.
func Revisions(oldest Revision) []string {
	var names []string
	for r := Latest; r >= oldest && r > 0; r-- {
		names = append(names, r.String())
	}
	return names
}

// A Feature is a part of the protocol: the range of revisions that have it.
type Feature struct{ first, last Revision }

// Has reports whether the revision has the feature.
func (r Revision) Has(f Feature) bool { return f.first <= r && r <= f.last }

// All that differs between revisions is stated here.
var (
	Always    = Feature{Rev20241105, Latest}
	Handshake = Feature{Rev20241105, LatestHandshake} // initialize, ping, setLevel, subscribe, server requests
	Stateless = Feature{Rev20260728, Latest}          // discover, listen, resultType, cache hints, tasks

	Batches = Feature{Rev20250326, Rev20250326}
	NullID  = Feature{Rev20241105, Rev20250618} // later, an error with no known id leaves it out

	Audio                 = Feature{Rev20250326, Latest}
	ToolHints             = Feature{Rev20250326, Latest}
	CompletionsCapability = Feature{Rev20250326, Latest}
	ProgressMessage       = Feature{Rev20250326, Latest}

	StructuredOutput = Feature{Rev20250618, Latest}
	ResourceLinks    = Feature{Rev20250618, Latest}
	Titles           = Feature{Rev20250618, Latest}
	Elicitation      = Feature{Rev20250618, Latest}
	NestedMeta       = Feature{Rev20250618, Latest} // _meta on features and content
	LastModified     = Feature{Rev20250618, Latest}

	Icons             = Feature{Rev20251125, Latest}
	ServerDescription = Feature{Rev20251125, Latest}
	URLElicitation    = Feature{Rev20251125, Latest}
	RichForms         = Feature{Rev20251125, Latest} // mode, defaults, titled and multiple choices
	ElicitationID     = Feature{Rev20251125, Rev20251125}

	NotFoundCode = Feature{Rev20241105, LatestHandshake} // -32002 for a missing resource
)

// Since returns the feature that a revision and all later ones have.
func Since(first Revision) Feature { return Feature{first, Latest} }
