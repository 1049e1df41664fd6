package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// Ask has the user fill in a form, a field at a time. asker names the server.
func (t *Terminal) Ask(ctx context.Context, asker string, form mcpclient.Form) (map[string]any, error) {
	fields, err := formFields(form.Schema)
	if err != nil {
		return nil, err
	}
	answers := map[string]any{}
	err = t.converse(ctx, func() error {
		t.Notef("%s asks: %s", Line(asker), form.Message)
		if len(fields) == 0 {
			return t.consent(ctx, "Go ahead?")
		}
		t.Notef("(Type /decline to refuse, or /cancel.)")
		for _, f := range fields {
			value, err := t.askField(ctx, f)
			if err != nil {
				return err
			}
			if value != nil {
				answers[f.name] = value
			}
		}
		return nil
	})
	return answers, err
}

// AskURL shows the user a page to visit. It never opens or fetches the page.
func (t *Terminal) AskURL(ctx context.Context, asker, message, address string) error {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https"}, u.Scheme) {
		t.Notef("%s asks you to open %q, which is not a web address; declined", Line(asker), address)
		return mcp.ErrDeclined
	}
	return t.converse(ctx, func() error {
		t.Notef("%s asks: %s\n  %s", Line(asker), message, Line(address))
		// Escaping shows up letters that only look like those of another host.
		return t.consent(ctx, fmt.Sprintf("Open this page of %+q in your browser. Continue?", u.Hostname()))
	})
}

// converse runs one dialogue at a time. The end of input cancels it.
func (t *Terminal) converse(ctx context.Context, dialog func() error) error {
	if err := hold(ctx, t.dialog); err != nil {
		return err
	}
	defer func() { <-t.dialog }()
	err := dialog()
	if errors.Is(err, io.EOF) {
		t.Notef("Standard input ended, so the question is cancelled.")
		return mcp.ErrCancelled
	}
	return err
}

func (t *Terminal) consent(ctx context.Context, question string) error {
	yes, err := t.Confirm(ctx, question)
	if err == nil && !yes {
		return mcp.ErrDeclined
	}
	return err
}

// askField asks until it has a valid value, or nil to leave the field out.
func (t *Terminal) askField(ctx context.Context, f *field) (any, error) {
	if description := f.schema.Text("description"); description != "" {
		t.Notef("  %s", Line(description))
	}
	for i, c := range f.choices {
		t.Notef("    %d) %s", i+1, Line(c.label()))
	}
	for {
		text, err := t.ReadLine(ctx, "  "+Line(f.prompt())+": ")
		if err != nil {
			return nil, err
		}
		switch strings.TrimSpace(text) {
		case "/decline":
			return nil, mcp.ErrDeclined
		case "/cancel":
			return nil, mcp.ErrCancelled
		case "":
			if f.required && !f.hasDefault() {
				t.Notef("  An answer is required.")
				continue
			}
			return nil, nil // the client fills in the default
		}
		value, err := f.parse(text)
		if err == nil {
			return value, nil
		}
		t.Notef("  That %v.", err)
	}
}
