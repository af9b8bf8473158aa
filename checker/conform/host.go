package conform

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/warpcheck/warpcheck/checker/logs"
	"github.com/warpcheck/warpcheck/spec/hla"
)

// ErrRestless says that a manager did not come to rest.
var ErrRestless = errors.New("the time manager does not come to rest")

// A host gives a Manager the manners of an adapter.
type host struct {
	fresh   func() Manager
	manager Manager
}

func (h *host) reset() error {
	h.manager = h.fresh()
	return nil
}

func (h *host) answer(call hla.Record, log []hla.Record) (answered []hla.Record, err error) {
	defer func() {
		if p := recover(); p != nil {
			answered, err = log, fmt.Errorf("the time manager panicked: %v", p)
		}
	}()
	if call.Op.IsCall() {
		h.manager.Call(&call)
	}
	if log = append(log, call); call.NoWait {
		return log, nil
	}
	callbacks, atRest := h.manager.Rest(log[len(log):])
	if log = append(log, callbacks...); !atRest {
		return log, ErrRestless
	}
	return append(log, hla.Record{Op: hla.Quiet}), nil
}

// Serve is an adapter around the managers that fresh makes. It answers the calls
// on in until they end.
func Serve(in io.Reader, out io.Writer, fresh func() Manager) error {
	h := host{fresh: fresh, manager: fresh()}
	parser, lines := logs.FederationParser{Calls: true}, bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	var call hla.Record
	var log []hla.Record
	var text []byte
	n := 1
	for ; lines.Scan(); n++ {
		ok, err := parser.Parse(lines.Bytes(), &call)
		switch {
		case err != nil:
			return fmt.Errorf("stdin:%d: %w", n, err)
		case !ok:
			continue
		case call.Op == hla.Reset:
			h.manager, parser, call.Order = fresh(), logs.FederationParser{Calls: true}, hla.LockStep
		case !call.Op.IsCall() && call.Op != hla.Wait:
			return fmt.Errorf("stdin:%d: %v is for the adapter to print, not a call", n, call.Op)
		}
		log, err = h.answer(call, log[:0])
		text = text[:0]
		for i := range log {
			text = logs.AppendFederation(text, &log[i], parser.Names)
		}
		if _, errWrite := out.Write(text); err != nil || errWrite != nil {
			return errors.Join(err, errWrite)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("stdin:%d: %w", n, err)
	}
	return nil
}
