package mcpredis

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

// These errors stand in for the parsers' own, which quote parts of the URL: a
// password with an unescaped character can end up in any part.
var (
	errForm = errors.New("the Redis URL must look like redis://[user:password@]host[:port][/db], " +
		"redis+sentinel://[user:password@]host[:port][,host[:port]...]/master[/db] or redis+cluster://[user:password@]host[:port][,host[:port]...], " +
		"with rediss for TLS, or start with unix://; percent-encode any of / ? # % in the password")
	errOption       = errors.New("the Redis URL has an option after ? that go-redis does not know, or a bad value for one")
	errReplicaReads = errors.New("the Redis URL asks for reads from replicas, whose sessions and tasks would be stale; remove that option")
)

// A location is a parsed URL, with the options of one kind of client.
type location struct {
	single   *redis.Options
	sentinel *redis.FailoverOptions
	cluster  *redis.ClusterOptions
}

func parseURL(address string) (l location, err error) {
	address = strings.TrimSpace(address)
	scheme, rest, _ := strings.Cut(address, "://")
	scheme, mode, several := strings.Cut(strings.ToLower(scheme), "+")
	var hosts []string
	if several = several && !strings.Contains(scheme, ":"); several {
		rest, hosts = cutHosts(rest)
		address = scheme + "://" + rest
	}
	u, err := url.Parse(address)
	if err != nil || u.Opaque != "" || u.Fragment != "" || u.Scheme != "unix" && strings.Contains(u.Path+u.RawQuery, "@") {
		return l, errForm
	}
	switch {
	case !several:
		l.single, err = parseWith(redis.ParseURL, *u)
	case mode == "sentinel":
		l.sentinel, err = parseSentinel(*u, hosts)
	case mode == "cluster":
		l.cluster, err = parseCluster(*u, hosts)
	default:
		err = errForm
	}
	return l, err
}

// cutHosts takes out the list of hosts, which net/url does not accept, and
// leaves the first in its place.
func cutHosts(rest string) (withFirst string, hosts []string) {
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	hosts = strings.Split(rest[start:end], ",")
	return rest[:start] + hosts[0] + rest[end:], hosts
}

// addresses gives each host its port.
func addresses(hosts []string, defaultPort string) ([]string, error) {
	var addrs []string
	for _, host := range hosts {
		u, err := url.Parse("redis://" + host)
		if err != nil || u.Hostname() == "" {
			return nil, errForm
		}
		addrs = append(addrs, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)))
	}
	return addrs, nil
}

// parseWith runs one of go-redis's parsers, and finds out what it objects to.
func parseWith[T any](parse func(string) (*T, error), u url.URL) (*T, error) {
	o, err := parse(u.String())
	if err == nil {
		return o, nil
	}
	u.RawQuery = ""
	if _, err := parse(u.String()); err == nil {
		return nil, errOption
	}
	return nil, errForm
}

// parseSentinel differs from go-redis's own form in that the user and password
// before the hosts are those of Redis itself, as they are in the other URLs.
func parseSentinel(u url.URL, hosts []string) (*redis.FailoverOptions, error) {
	master, db, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	addrs, err := addresses(hosts, "26379")
	if err != nil || master == "" {
		return nil, errForm
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errOption
	}
	user := u.User
	u.User = url.UserPassword(query.Get("sentinel_username"), query.Get("sentinel_password"))
	query.Del("sentinel_username")
	query.Del("sentinel_password")
	u.Path, u.RawPath, u.RawQuery = "/"+db, "", query.Encode()
	o, err := parseWith(redis.ParseFailoverURL, u)
	if err != nil {
		return nil, err
	}
	if o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly {
		return nil, errReplicaReads
	}
	o.MasterName, o.SentinelAddrs = master, append(addrs, o.SentinelAddrs[1:]...)
	if user != nil {
		o.Username = user.Username()
		o.Password, _ = user.Password()
	}
	if o.TLSConfig != nil {
		o.TLSConfig.ServerName = "" // each server is checked against its own name, not the first sentinel's
	}
	return o, nil
}

func parseCluster(u url.URL, hosts []string) (*redis.ClusterOptions, error) {
	addrs, err := addresses(hosts, "6379")
	if err != nil {
		return nil, err
	}
	if db := strings.Trim(u.Path, "/"); db != "" && db != "0" {
		return nil, errors.New("a Redis Cluster has only database 0: end the URL after the hosts, and percent-encode any / in the password")
	}
	o, err := parseWith(redis.ParseClusterURL, u)
	if err != nil {
		return nil, err
	}
	if o.ReadOnly || o.RouteByLatency || o.RouteRandomly {
		return nil, errReplicaReads
	}
	o.Addrs = append(addrs, o.Addrs[1:]...)
	return o, nil
}
