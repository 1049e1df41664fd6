// Package e2e tests both adapters with the real SDKs, through the official Go
// client. It is a module of its own, so that neither adapter requires the other's
// SDK. This file is the server that is attached.
package e2e

//go:generate go tool mcpgen

import (
	"context"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A Traveller is what a booking needs to know.
//
//mcp:form
type Traveller struct {
	Name string `json:"name" jsonschema:"minLength=1"`
	Bags int    `json:"bags" jsonschema:"minimum=0,maximum=3,default=1"`
}

// Book books a flight.
//
//mcp:tool
func Book(ctx context.Context, flight string) (string, error) {
	who, err := AskTraveller(ctx, "traveller", "Who is flying?")
	if err != nil {
		return "", err
	}
	if err := mcp.Confirm(ctx, "pay", "Pay now?"); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s on %s with %d bags", who.Name, flight, who.Bags), nil
}

// A Fare is a price.
type Fare struct {
	Cents int64 `json:"cents"`
}

// Quote prices some seats.
//
//mcp:tool readonly alias=price
func Quote(seats, cents int64) Fare { return Fare{seats * cents} }

// Refund pays a booking back.
//
//mcp:tool scope=refunds
func Refund(ctx context.Context) string {
	if caller := mcp.CallerFrom(ctx); caller != nil {
		return "refunded by " + caller.Subject
	}
	return "refunded"
}

// Ticket is a ticket in the name that the user gives.
//
//mcp:resource uri=travel://tickets/{id}
func Ticket(ctx context.Context, id string) (string, error) {
	who, err := AskTraveller(ctx, "traveller", "Whose ticket?")
	return id + " for " + who.Name, err
}

// Plan plans a trip for the traveller that the user gives.
//
//mcp:prompt
func Plan(ctx context.Context, city string) (string, error) {
	who, err := AskTraveller(ctx, "traveller", "Whose trip?")
	return "Take " + who.Name + " to " + city, err
}
