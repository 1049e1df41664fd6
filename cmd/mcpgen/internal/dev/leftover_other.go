//go:build !linux && !darwin

package dev

// Here a killed process's temporary folder is left to the system's own cleaning.

func claim(string) (release func()) { return func() {} }

func removeLeftovers(string) {}
