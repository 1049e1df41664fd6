// Package task runs tool calls in the background, for the tasks extension.
//
// A task's record is the one truth about it, and the first outcome written there
// stands. No task is ever started again.
//
//	working <--> input_required
//	   |              |
//	   +--------------+--> completed, failed or cancelled
//
// The replica that runs a task renews a lease in the record. A reader that finds
// the renewal overdue cannot tell a dead replica from a backend that has just
// come back. So it writes its doubt into the record, which shows that the
// backend takes writes, and the task fails only if the runner then lets a third
// of a lease pass without clearing the doubt.
//
// A Runner goes through these states:
//
//	         a write fails               a write that only renews succeeds
//	in step ---------------> failing -------------------------------------+
//	 | ^ ^                      ^                                         v
//	 | | |                      +-- a write fails ------------------- backing off
//	 | | +----------------------------- the whole state is written -------+
//	 | |
//	 | +-- the record is missing or unfinished again --+
//	 |                                                 |
//	 +---- the record is finished ------------> keeping a copy --> closed
//
// Backing off keeps the lease alive while an outcome is refused, as by a full
// backend. The copy outlasts a failover that loses the last writes.
package task
