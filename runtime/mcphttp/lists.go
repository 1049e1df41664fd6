package mcphttp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A session outlives the replicas that serve it, and new ones may have other
// features. So it records a digest of each list as its client last had it, and
// the replica that holds its stream announces those that differ from its own.

// listNotifications are in the order of session.State.Lists.
var listNotifications = [...]string{wire.ToolsChanged, wire.ResourcesChanged, wire.PromptsChanged}

// listIndex returns the place in listNotifications of the list that a method
// reads, or -1.
func listIndex(method string) int {
	switch method {
	case wire.ListTools:
		return 0
	case wire.ListResources, wire.ListTemplates:
		return 1
	case wire.ListPrompts:
		return 2
	}
	return -1
}

func (h *Handler) listDigests() (digests [len(listNotifications)]string) {
	for i, notification := range listNotifications {
		digests[i] = h.server.ListDigest(notification)
	}
	return digests
}

// recordLists notes that the client has, or has been told of, these lists.
// Failing to costs only a needless announcement, or one that comes later.
func recordLists(ctx context.Context, s *session.Session, digests [len(listNotifications)]string) {
	_ = s.Update(ctx, func(state *session.State) error {
		state.Lists = digests
		return nil
	})
}

// recordListing notes which version of a list a request is given. During a
// roll-out, that may be an older one than its stream has announced.
func (x *exchange) recordListing(ctx context.Context) {
	i := listIndex(x.Msg.Method)
	if i < 0 {
		return
	}
	if digest := x.h.server.ListDigest(listNotifications[i]); digest != x.Session.State().Lists[i] {
		_ = x.Session.Update(ctx, func(state *session.State) error { // as in recordLists
			state.Lists[i] = digest
			return nil
		})
	}
}

// announceOtherLists tells a session's stream on this replica which lists differ
// here. A record that an earlier release wrote has no digests, so all of them do.
func (h *Handler) announceOtherLists(ctx context.Context, s *session.Session) {
	known, here := s.State().Lists, h.listDigests()
	if known == here {
		return
	}
	// Recording comes first, so that it cannot undo that of the client's next list.
	recordLists(ctx, s, here)
	for i, notification := range listNotifications {
		if known[i] != here[i] {
			h.server.Hub.Notify(hub.Event{Kind: hub.ListChanged, Session: s.ID, Subject: notification})
		}
	}
}
