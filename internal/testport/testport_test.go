package testport

import (
	"net"
	"testing"
)

func TestReservedPortIsFreeButNotGivenAgain(t *testing.T) {
	port := Reserve(t)
	if claim(t, port) {
		t.Errorf("port %s was given twice", port)
	}
	l, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
}
