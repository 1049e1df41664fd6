.PHONY: demo test generate tidy bench fuzz

# Generates, builds and calls the calculator.
demo:
	go generate ./examples/calculator
	go build -o bin/calculator ./examples/calculator
	go tool mcpgen list -- bin/calculator
	go tool mcpgen call add a=2 b=3 -- bin/calculator

test:
	go test ./...

MODULES = $(dir $(shell git ls-files '*/go.mod' ':!:*testdata/*'))

generate:
	go generate ./...
	for module in $(MODULES); do (cd $$module && go generate ./...) || exit; done

# A change to the root's go.mod can leave the nested modules' behind.
tidy:
	for module in . $(MODULES); do (cd $$module && go mod tidy) || exit; done

# Compares mcpgen with the other Go SDKs. docs/performance.md explains the rows.
bench:
	cd interop && go run ./bench $(BENCHFLAGS)

FUZZTIME ?= 2m

# Runs every fuzz target in turn.
fuzz:
	@go test -list '^Fuzz' ./... | awk '/^Fuzz/ { targets[n++] = $$1 } /^ok/ { while (n) print $$2, targets[--n] }' | \
	while read -r package target; do \
		echo "$$package $$target"; \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) "$$package" || exit; \
	done
