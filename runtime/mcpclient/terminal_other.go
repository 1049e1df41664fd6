//go:build !linux && !darwin

package mcpclient

// lendTerminal does nothing here. On Windows, a child shares the console in any case.
func (processGroup) lendTerminal() (takeBack func()) { return func() {} }
