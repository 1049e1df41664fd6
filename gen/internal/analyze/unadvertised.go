package analyze

import (
	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// unadvertise applies the marker hidden to an argument whose other options have
// been applied.
func (b *typeBuilder) unadvertise(f *model.Field, opts directive.Options, errorf directive.Reporter) {
	switch pos := opts.Get("hidden").Pos; {
	case !b.decoding:
	case opts.Flag("required"):
		errorf(pos, "a hidden argument cannot be required, as no client is told of it").Hint("remove one of the two")
	case f.Header != "":
		errorf(pos, "a hidden argument cannot have a header, as no client is told to send it").Hint("remove one of the two")
	default:
		f.Unadvertised, f.Required = true, false
		delete(b.requiredFields, f)
		delete(b.oddNames, f)
	}
}
