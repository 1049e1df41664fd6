package session

import (
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	kind = "session"
	// formatVersion is stored in every record. Earlier releases ignore, and
	// drop, the members that they do not know, so those are all optional.
	formatVersion = 1
)

type record struct {
	State
	version, used int64
	owner         string
	fresh         bool // not used since initialize
}

func encode(s *State, owner string, fresh bool) []byte {
	var b wire.Builder
	b.Object("")
	b.Int("v", formatVersion)
	b.Int("used", time.Now().UnixMilli())
	b.Optional("owner", owner)
	b.String("revision", s.Revision.String())
	b.Trusted("capabilities", s.Capabilities)
	b.Trusted("client", s.ClientInfo)
	b.Optional("logLevel", s.LogLevel)
	b.Strings("subscriptions", s.Subscriptions)
	if s.Lists != [len(s.Lists)]string{} {
		b.Strings("lists", s.Lists[:])
	}
	if fresh {
		b.Bool("fresh", true)
	}
	if s.cancellations > 0 {
		b.Int("cancellations", s.cancellations)
		b.Strings("cancelled", s.cancelled)
	}
	b.End()
	return b.B
}

func decode(data mcpjson.Raw) (r record) {
	for key, value := range data.Members() {
		switch key {
		case "v":
			r.version, _ = value.Int()
		case "used":
			r.used, _ = value.Int()
		case "owner":
			r.owner = wire.Text(value)
		case "revision":
			r.Revision = wire.ParseRevision(wire.Unquote(value))
		case "capabilities":
			r.Capabilities = value
		case "client":
			r.ClientInfo = value
		case "logLevel":
			r.LogLevel = wire.Text(value)
		case "subscriptions":
			r.Subscriptions = wire.Texts(value)
		case "lists":
			copy(r.Lists[:], wire.Texts(value))
		case "fresh":
			r.fresh = true
		case "cancellations":
			r.cancellations, _ = value.Int()
		case "cancelled":
			r.cancelled = wire.Texts(value)
		}
	}
	return r
}
