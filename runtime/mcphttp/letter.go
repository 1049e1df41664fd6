package mcphttp

import (
	"bytes"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// packLetter returns a post as the hub carries it to another replica: its
// sender, sealed because headers hold credentials, then a newline and the
// message.
func packLetter(server *core.Server, c *core.Call) []byte {
	var b wire.Builder
	b.Object("")
	b.Object("header")
	for name, values := range c.Header {
		b.Name(name)
		b.Strings("", values)
	}
	b.End()
	if caller := c.Caller; caller != nil {
		b.Object("caller")
		b.String("subject", caller.Subject)
		b.String("issuer", caller.Issuer)
		b.Strings("scopes", caller.Scopes)
		if !caller.Expires.IsZero() {
			b.Int("expires", caller.Expires.UnixMilli())
		}
		b.Quoted("claims", caller.Claims)
		b.End()
	}
	b.End()
	sender := server.Key.Seal(b.B, []byte("letter"), time.Now().Add(24*time.Hour))
	return append([]byte(sender+"\n"), c.In...)
}

// unpackLetter fills in a call's In and Origin. It fails for a letter that no
// replica sealed.
func unpackLetter(server *core.Server, letter []byte, c *core.Call) error {
	sealed, message, _ := bytes.Cut(letter, []byte{'\n'})
	sender, err := server.Key.Open(string(sealed), []byte("letter"))
	if err != nil {
		return err
	}
	c.In, c.Remote, c.Header = message, true, map[string][]string{}
	for name, values := range mcpjson.Raw(sender).Get("header").Members() {
		c.Header[name] = wire.Texts(values)
	}
	caller := mcpjson.Raw(sender).Get("caller")
	if caller == nil {
		return nil
	}
	c.Caller = &core.Caller{Subject: wire.Text(caller.Get("subject")), Issuer: wire.Text(caller.Get("issuer")), Scopes: wire.Texts(caller.Get("scopes"))}
	if ms, ok := caller.Get("expires").Int(); ok {
		c.Caller.Expires = time.UnixMilli(ms)
	}
	if claims := wire.Text(caller.Get("claims")); claims != "" {
		c.Caller.Claims = mcpjson.Raw(claims)
	}
	return nil
}
