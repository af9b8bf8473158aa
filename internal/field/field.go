// Package field lets an error say which part of a scenario it is about, so that
// whoever read the scenario from a file can give the line.
package field

import "errors"

type placed struct {
	error
	path []any
}

func (p *placed) Unwrap() error { return p.error }

// At puts keys, or indices in a list, before the path of an error, unless that is nil.
func At(err error, path ...any) error {
	if err == nil {
		return nil
	}
	return &placed{err, append(path, Path(err)...)}
}

// Path gives the keys and indices that lead to what an error is about.
func Path(err error) []any {
	if p, ok := errors.AsType[*placed](err); ok {
		return p.path
	}
	return nil
}
