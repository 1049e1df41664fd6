package mcp

import (
	"context"
	"time"
)

// A Backend holds what the replicas of a server share: records that expire
// (sessions and tasks), and a bus for messages between replicas. Package
// mcpredis has one. Methods are called concurrently, do not keep or change the
// slices they are given, and should fail soon when the service is down.
// A kind is any short name: the server also keeps small notes under kinds of
// their own, such as that a session has ended, with the same ids.
//
// A backend may also have this method, which returns how many unexpired records
// of a kind there are, and the id of the one that expires next:
//
//	Count(ctx context.Context, kind string) (n int, next string, err error)
//
// With it, one caller cannot take all the tasks or sessions, and unused sessions
// make room for new ones; the server then uses further kinds, one for each
// caller. Without it, the limits are first come, first served.
// With the method of mcprate.Counter, replicas count rate limits together.
type Backend interface {
	// Create stores a record under a new id. It stores nothing and reports
	// false if limit unexpired records of that kind exist.
	Create(ctx context.Context, kind, id string, value []byte, ttl time.Duration, limit int) (bool, error)

	// Load returns a record, or nil if there is none.
	Load(ctx context.Context, kind, id string) ([]byte, error)

	// Swap replaces a record and its time to live, or deletes it if value is
	// nil. It does so atomically, and only if the record exists and equals old.
	Swap(ctx context.Context, kind, id string, old, value []byte, ttl time.Duration) (bool, error)

	// Publish sends a message, which is never empty, to the topic's
	// subscribers on every replica, and reports whether there was one. A
	// message for which it reports none may be sent again.
	Publish(ctx context.Context, topic string, message []byte) (bool, error)

	// Subscribe calls deliver with each message of a topic, in order, until
	// ctx ends. If the service is up, the subscription is active on return;
	// if it is or goes down, the subscription resumes by itself and deliver
	// is called with nil, as messages may have been lost. deliver never blocks.
	Subscribe(ctx context.Context, topic string, deliver func(message []byte))
}
