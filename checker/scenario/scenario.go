// Package scenario reads the short YAML files that describe a simulation or a
// federation, and holds the built-in ones.
package scenario

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/report"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/checker/verify"
	"github.com/warpcheck/warpcheck/ref/galt"
)

// MaxSize is the size of the largest scenario file, in bytes.
const MaxSize = 4 << 20

//go:embed builtin/*.yaml
var builtin embed.FS

// A Scenario is a Time Warp simulation or a federation. The other one is nil.
type Scenario struct {
	Name       string
	YAML       []byte
	Simulation *simulation.Scenario
	Federation *federation.Scenario
}

type world interface {
	Validate() error
	Run(io.Writer, choice.Source) error
	Verify(context.Context, string, verify.Options) (*report.Report, error)
}

// Builtins lists the names of the built-in scenarios.
func Builtins() (names []string) {
	files, _ := builtin.ReadDir("builtin") // it is compiled in
	for _, f := range files {
		names = append(names, strings.TrimSuffix(f.Name(), ".yaml"))
	}
	return names
}

// read gives the YAML of a built-in scenario, or of the file at a path. A name
// means the built-in whatever lies in the working folder.
func read(nameOrPath string) ([]byte, error) {
	if name := strings.ToLower(nameOrPath); !strings.ContainsAny(name, `./\`) {
		if text, err := builtin.ReadFile(path.Join("builtin", name+".yaml")); err == nil {
			return text, nil
		}
	}
	f, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a built-in scenario (%s)", nameOrPath, strings.Join(Builtins(), ", "))
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

// Load reads a built-in scenario or a file.
func Load(nameOrPath string) (*Scenario, error) {
	text, err := read(nameOrPath)
	if err != nil {
		return nil, err
	}
	return Parse(nameOrPath, text)
}

// Parse reads and validates a scenario. Its errors begin with file.
func Parse(file string, text []byte) (*Scenario, error) {
	s := &Scenario{Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), YAML: text}
	err := s.decode(text)
	if at, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", file, at.line, at.cause)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return s, nil
}

func (s *Scenario) world() world {
	if s.Simulation != nil {
		return s.Simulation
	}
	return s.Federation
}

// SetAlgorithm replaces a federation's GALT algorithm, unless name is empty.
// A simulation has none, and is left as it is.
func (s *Scenario) SetAlgorithm(name string) error {
	if _, err := galt.Named(name); err != nil || name == "" || s.Federation == nil {
		return err
	}
	s.Federation.Algorithm = name
	return nil
}

// Run writes the log of the run that the seed picks.
func (s *Scenario) Run(log io.Writer, seed uint64) error {
	return s.world().Run(log, choice.Seed(seed))
}

// RunSequential writes the log of a simulation's sequential run.
func (s *Scenario) RunSequential(log io.Writer) error {
	if s.Simulation == nil {
		return fmt.Errorf("%s is a federation, and only a Time Warp simulation has a sequential run", s.Name)
	}
	return s.Simulation.RunSequential(log)
}

// Verify judges every run.
func (s *Scenario) Verify(ctx context.Context, options verify.Options) (*report.Report, error) {
	return s.world().Verify(ctx, s.Name, options)
}
