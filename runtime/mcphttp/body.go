package mcphttp

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// startBytes is how much of a body is read before it must have room.
const startBytes = 64 << 10

// readMessage reads and parses the request's body, and counts it against the
// handler's capacity. It reports whether to go on.
func (x *exchange) readMessage() bool {
	// A page can post any other type without a CORS preflight.
	if !x.bodyIsJSON() {
		x.fail(http.StatusUnsupportedMediaType, wire.CodeInvalidRequest, "the Content-Type must be "+jsonType[0])
		return false
	}
	if !x.readBody() {
		return false
	}
	x.h.server.Parse(&x.Call)
	if x.Fault != nil {
		x.refuseFault()
		return false
	}
	if err := x.share.admit(&x.Msg, x.headerBytes()); err != nil {
		x.busy(http.StatusServiceUnavailable, err)
		return false
	}
	return true
}

func (x *exchange) refuseFault() {
	if encoding := x.header("Content-Encoding"); x.Fault.Code == wire.CodeParseError && encoding != "" && !strings.EqualFold(encoding, "identity") {
		x.w.Header().Set("Accept-Encoding", "identity")
		x.fail(http.StatusUnsupportedMediaType, wire.CodeParseError, "the Content-Encoding "+wire.Quote(encoding)+" is not supported; send the body uncompressed")
		return
	}
	x.fail(http.StatusBadRequest, x.Fault.Code, x.Fault.Message)
}

// readBody reads the request's body into In, and reports whether to go on.
func (x *exchange) readBody() bool {
	limit := x.h.server.MaxMessageBytes
	if x.r.ContentLength > int64(limit) {
		return x.tooLarge()
	}
	if x.r.ProtoMajor == 1 && x.header("Expect") != "" {
		x.limitWriteTime() // the first read writes "100 Continue"
	}
	expected := limit
	if x.r.ContentLength > 0 {
		expected = int(x.r.ContentLength)
	}
	err := x.readUpTo(min(startBytes-1, limit), expected)
	if err == nil && len(x.In) <= limit {
		// Room must not be held for ever by a client that stops sending.
		x.setReadDeadline(time.Now().Add(roomTimeout).Add(x.h.opts.WriteTimeout))
		if err := x.share.awaitRoom(x.r.Context(), x.In, expected); err != nil {
			// A client that is still sending would see a broken connection, not the 503.
			_, _ = io.CopyN(io.Discard, x.r.Body, int64(limit))
			x.busy(http.StatusServiceUnavailable, err)
			return false
		}
		if err = x.readUpTo(limit, expected); errors.Is(err, io.EOF) {
			// If middleware had read the body already, net/http would take the
			// deadline for a broken connection, and cancel the call.
			x.setReadDeadline(time.Time{})
		}
	}
	if len(x.In) > limit {
		return x.tooLarge()
	}
	if !errors.Is(err, io.EOF) {
		x.fail(http.StatusBadRequest, wire.CodeParseError, "cannot read the request's body: "+err.Error())
		return false
	}
	return true
}

// readUpTo returns nil once In holds more than limit bytes, and io.EOF if the
// body ends before that.
func (x *exchange) readUpTo(limit, expected int) error {
	for len(x.In) <= limit {
		if len(x.In) == cap(x.In) {
			// The buffer follows the bytes that arrive, not those promised.
			more := max(3*len(x.In), 4<<10)
			if left := expected + 1 - len(x.In); len(x.In) > 0 && 0 < left && left <= 2*more {
				more = left
			}
			x.In = append(make([]byte, 0, len(x.In)+more), x.In...)
		}
		n, err := x.r.Body.Read(x.In[len(x.In):min(cap(x.In), limit+1)])
		if x.In = x.In[:len(x.In)+n]; err != nil {
			return err
		}
	}
	return nil
}

func (x *exchange) tooLarge() bool {
	fault := x.h.server.TooLarge()
	x.w.Header().Set("Connection", "close")
	x.fail(http.StatusRequestEntityTooLarge, fault.Code, fault.Message)
	return false
}

// setReadDeadline leaves a server's own ReadTimeout as it is.
func (x *exchange) setReadDeadline(deadline time.Time) {
	if server, ok := x.r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.ReadTimeout == 0 {
		// Deadlines are a safeguard that not every ResponseWriter offers.
		_ = http.NewResponseController(x.w).SetReadDeadline(deadline)
	}
}
