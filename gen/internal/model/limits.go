package model

// Exact arithmetic costs as much as a number has digits when written out, so
// the numbers in constraints have limits.
const (
	MaxNumberLength   = 1000
	MaxExponentDigits = 3
)
