package planted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const (
	module = "github.com/warpcheck/warpcheck"
	// chosen names, in the environment, the one mutant that is switched on.
	chosen = "WARPCHECK_MUTANT"
)

// All mutants are compiled into one program, each behind its own switch. Hunts
// take turns, so that the first compiles it and the rest find it in Go's cache.
var compiling sync.Mutex

// huntMutant hunts in another process, built from the mutated source. It needs
// the go command, and to be run from within the module.
func (f Fault) huntMutant(ctx context.Context, out string) (h Hunt, err error) {
	compiling.Lock()
	defer compiling.Unlock()
	dir, err := os.MkdirTemp("", "warpcheck-mutants")
	if err != nil {
		return h, err
	}
	defer os.RemoveAll(dir)
	overlay, err := mutate(ctx, dir)
	if err != nil {
		return h, err
	}
	answer, err := goCommand(ctx, f.Name, "run", "-overlay", overlay, module+"/fuzz/planted/mutant", f.Name, out)
	if err != nil {
		return h, err
	}
	return h, json.Unmarshal(answer, &h)
}

// mutate writes the mutated files and the overlay that puts them in place.
func mutate(ctx context.Context, dir string) (overlay string, err error) {
	where, err := goCommand(ctx, "", "list", "-f", "{{.Dir}}", module+"/ref/timewarp")
	if err != nil {
		return "", err
	}
	kernel := strings.TrimSpace(string(where))
	files := map[string]string{"mutant.go": fmt.Sprintf("package timewarp\nimport \"os\"\nvar mutant = os.Getenv(%q)\n", chosen)}
	for _, m := range mutants() {
		if files[m.file] == "" {
			source, err := os.ReadFile(filepath.Join(kernel, m.file))
			if err != nil {
				return "", err
			}
			files[m.file] = string(source)
		}
		if n := strings.Count(files[m.file], m.before); n != 1 {
			return "", fmt.Errorf("%s: %s has %q %d times, not once", m.name, m.file, m.before, n)
		}
		files[m.file] = strings.Replace(files[m.file], m.before, fmt.Sprintf("if mutant == %q { %s }; %s", m.name, m.code, m.before), 1)
	}
	replace := map[string]string{}
	for name, text := range files {
		replace[filepath.Join(kernel, name)] = filepath.Join(dir, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	text, errJSON := json.Marshal(map[string]any{"Replace": replace})
	overlay = filepath.Join(dir, "overlay.json")
	return overlay, errors.Join(err, errJSON, os.WriteFile(overlay, text, 0o600))
}

func goCommand(ctx context.Context, mutant string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), chosen+"="+mutant), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}
