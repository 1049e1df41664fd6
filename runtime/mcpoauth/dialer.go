package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// ErrPrivateAddress is wrapped by the error for a loopback or private address in
// a remote server's metadata. [Options.AllowPrivate] allows those.
var ErrPrivateAddress = errors.New("a remote server may not name a loopback or private address")

// addressTimeout is how long an address has to accept, if its host has more.
const addressTimeout = 5 * time.Second

// A publicDialer connects only to public addresses. It dials the very addresses
// that it has checked, so a name cannot change its meaning in between.
type publicDialer struct {
	lookup    func(ctx context.Context, network, host string) ([]netip.Addr, error)
	connect   func(ctx context.Context, network, address string) (net.Conn, error)
	transport *http.Transport
}

func newPublicDialer(base *http.Transport) *publicDialer {
	d := &publicDialer{lookup: net.DefaultResolver.LookupNetIP, connect: base.DialContext}
	if d.connect == nil {
		d.connect = new(net.Dialer).DialContext
	}
	// Its requests are few, and nothing would close the connections of a pool.
	d.transport = &http.Transport{DialContext: d.dial, DisableKeepAlives: true, TLSClientConfig: base.Clone().TLSClientConfig, ForceAttemptHTTP2: true}
	return d
}

func (d *publicDialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addrs, err := d.resolve(ctx, host)
	for i, addr := range addrs {
		timeout := addressTimeout
		if i == len(addrs)-1 {
			timeout = requestTimeout
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		var conn net.Conn
		conn, err = d.connect(ctx, network, net.JoinHostPort(addr.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// resolve returns the addresses of a host, if all are public.
func (d *publicDialer) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addr, err := netip.ParseAddr(host)
	addrs := []netip.Addr{addr}
	if err != nil {
		// Browsers need no DNS for x.localhost, nor for numbers such as 0x7f.1.
		name := strings.ToLower(strings.TrimSuffix(host, "."))
		last := name[strings.LastIndex(name, ".")+1:]
		if last == "localhost" || strings.HasPrefix(last, "0x") || strings.Trim(last, "0123456789") == "" {
			return nil, fmt.Errorf("%w: %s", ErrPrivateAddress, wire.Quote(host))
		}
		if addrs, err = d.lookup(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(addrs, isPrivate); i >= 0 {
		return nil, fmt.Errorf("%w: %s is at %s", ErrPrivateAddress, wire.Quote(host), addrs[i].Unmap().WithZone(""))
	}
	return addrs, nil
}

var (
	// reserved are the ranges off the public internet that netip does not know.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"), // carriers' and VPNs' own
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"), // this and the next two embed IPv4 addresses
		netip.MustParsePrefix("64:ff9b:1::/48"),
		netip.MustParsePrefix("2002::/16"),
		netip.MustParsePrefix("fec0::/10"),
	}
	// nat64 is how a network with only IPv6 reaches every IPv4 address.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isPrivate(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		addr, _ = netip.AddrFromSlice(addr.AsSlice()[12:])
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() || slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(addr) })
}
