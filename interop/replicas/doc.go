// Package replicas tests two processes that share a real Redis, behind the nginx
// configuration in docs/deployment.md. They are examples/conformance,
// examples/orders or, under load, the program in ./worker.
//
// The tests start redis-server, redis-sentinel and nginx on loopback ports. Where
// one is not installed they are skipped, or fail if CI=true.
package replicas
