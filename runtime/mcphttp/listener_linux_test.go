package mcphttp

import (
	"net"
	"os"
	"testing"
	"time"
)

func TestNoConnectionIsMadeToAListenerThatIsAboutToClose(t *testing.T) {
	l, err := listen(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	earlier, err := net.Dial("tcp", l.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer earlier.Close()
	accepted, err := l.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer accepted.Close()

	ignoreNewConnections(l)
	if _, err := net.DialTimeout("tcp", l.Addr().String(), 200*time.Millisecond); !os.IsTimeout(err) {
		t.Errorf("a new connection gave %v, want no answer", err)
	}
	if _, err := earlier.Write([]byte("x")); err != nil {
		t.Fatal(err)
	}
	if _, err := accepted.Read(make([]byte, 1)); err != nil {
		t.Errorf("an earlier connection gave %v", err)
	}
}

func TestListenerThatAnotherProcessMayShareIsLeftAlone(t *testing.T) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	l, err := config.Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	ignoreNewConnections(l)
	conn, err := net.DialTimeout("tcp", l.Addr().String(), time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}
