package core

// Isolate runs f on a goroutine of its own and waits for it, so that a
// runtime.Goexit in f ends only f. It reports whether f returned.
func Isolate(f func()) (returned bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
		returned = true
	}()
	<-done
	return returned
}
