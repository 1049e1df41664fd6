// Package stream serves a connection that carries many requests at once, such
// as standard input and output.
//
// # Workers
//
// Handing a call to another goroutine costs far more than a quick call does.
// So the worker that reads a request, the reader, runs it too, and answers are
// held back until there is nothing more to read. There is one reader at a time.
//
//	                    stepAway
//	new ──> READING ───────────────> AWAY (in a call or a write)
//	          ^  ^                    │ │
//	          │  └────── comeBack ────┘ │ handOver: another worker
//	 handOver │                         v starts READING
//	          └─────── IDLE <──────── DETACHED (finishes and flushes alone)
//	                    │
//	                    v  too many are idle, or the connection closed
//	                   end
//
// comeBack and handOver race on one counter, and exactly one of them wins.
// Reading is handed over before a call to a feature that has been slow, before
// a call waits for anything, when a handler ends its goroutine, and when the
// monitor finds the reader AWAY on the same step at two checks in a row.
//
// # Requests
//
//	read ──> QUEUED ──> RUNNING ──> UNSENT ──> written
//	           │         │   ^        ^
//	           │         v   │        │
//	           │    WAITING ON CLIENT │
//	           └──── cancelled ───────┘
//
// The limiter bounds the requests in each state, and the answerBudget keeps a
// request QUEUED while there is no room for the answer that it is likely to
// have. The argumentBudget can pause a RUNNING request as it decodes. Reading
// stops (back-pressure) while the queue is full or the client is far behind
// with its own reading. Cancellations and the client's responses skip the
// queue, as they are what empties it.
//
// # The connection
//
// It is open until its input ends, its context ends or a write fails. It then
// drains: no request is admitted, and those in flight are given time to finish
// before they are cancelled.
package stream
