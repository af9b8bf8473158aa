package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"text/template"
	"time"
)

//go:embed models
var models embed.FS

// A checker is the commands that build a search of a model, and the one that runs it.
type checker struct {
	name   string
	model  string // the extension of its model, which is written to m.EXT
	build  []string
	run    []string
	states string // a pattern for the count in its output
}

// The peers have the fastest settings found for these models. Tables are
// sized so that they never grow. SPIN's parallel search is no faster, and its
// hash compaction loses states.
func spin(p problem) checker {
	return checker{
		name: "SPIN", model: "pml", states: `(\S+) states, stored`,
		build: []string{"spin -a m.pml", "gcc -w -O2 -DSAFETY -DNOFAIR -DNOBOUNDCHECK -DNOREDUCE -DVECTORSZ=64 -DMEMLIM=12000 -o m pan.c"},
		run:   []string{"./m", "-n", "-w" + strconv.Itoa(p.tableBits)},
	}
}

func rumur(p problem) checker {
	reduction := "off"
	if p.symmetry {
		reduction = "heuristic"
	}
	return checker{
		name: "Rumur", model: "m", states: `(\d+) states, \d+ rules fired`,
		build: []string{
			"rumur --deadlock-detection off --pack-state off --counterexample-trace off --scalarset-schedules off " +
				fmt.Sprintf("--symmetry-reduction %s -s %d -o m.c m.m", reduction, 16<<p.tableBits),
			"clang -w -std=c11 -O3 -march=native -mcx16 -mllvm -inline-threshold=5000 -o m m.c -lpthread",
		},
		run: []string{"./m"},
	}
}

func warpcheck(p problem, self string) checker {
	return checker{name: "warpcheck", run: append([]string{self}, strings.Fields(p.String())...), states: `states (\d+)`}
}

// A measurement is of the search alone, without building.
type measurement struct {
	states    int
	wall, cpu time.Duration
	memory    int64 // peak, in bytes
}

func (c checker) measure(ctx context.Context, p problem) (m measurement, err error) {
	dir, err := os.MkdirTemp("", "warpcheck-bench")
	if err != nil {
		return m, err
	}
	defer os.RemoveAll(dir)
	if c.model != "" {
		if err := p.write(filepath.Join(dir, "m."+c.model)); err != nil {
			return m, err
		}
	}
	for _, line := range c.build {
		if _, _, err := run(ctx, dir, strings.Fields(line)); err != nil {
			return m, err
		}
	}
	began := time.Now()
	out, process, err := run(ctx, dir, c.run)
	if err != nil {
		return m, err
	}
	m = measurement{wall: time.Since(began), cpu: process.UserTime() + process.SystemTime(), memory: peakMemory(process)}
	count := regexp.MustCompile(c.states).FindSubmatch(out)
	if count == nil {
		return m, fmt.Errorf("%s gave no count of states:\n%s", c.name, out)
	}
	m.states, err = strconv.Atoi(string(count[1]))
	return m, err
}

func run(ctx context.Context, dir string, args []string) ([]byte, *os.ProcessState, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GLIBC_TUNABLES=glibc.malloc.hugetlb=1") // huge pages for the peers too
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return out, cmd.ProcessState, err
}

// write generates the problem's model in the language of the file's extension.
func (p problem) write(file string) error {
	name := p.name + filepath.Ext(file)
	t, err := template.New(name).Funcs(template.FuncMap{
		"add":   func(a, b int) int { return a + b },
		"sub":   func(a, b int) int { return a - b },
		"bit":   func(i int) int { return 1 << i },
		"width": func(top int) int { return bits.Len(uint(top)) },
	}).ParseFS(models, "models/"+name)
	if err != nil {
		return err
	}
	sizes := map[string]int{}
	for i, size := range p.sizes {
		sizes["NHQ"[i:i+1]] = size
	}
	var text bytes.Buffer
	if err := t.Execute(&text, sizes); err != nil {
		return err
	}
	return os.WriteFile(file, text.Bytes(), 0o600)
}

// compare runs each problem in this program, whose path is self, and in the peers.
func compare(ctx context.Context, out io.Writer, self string, problems ...problem) error {
	for _, p := range problems {
		checkers := []checker{warpcheck(p, self), rumur(p)}
		if !p.symmetry {
			checkers = append(checkers, spin(p))
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprintf(table, "%s\n\tstates\tseconds\tCPU\tMB\tour time\tour memory\t\n", p)
		var ours measurement
		for i, c := range checkers {
			m, err := c.measure(ctx, p)
			if err != nil {
				return err
			}
			if i == 0 {
				ours = m
			}
			if m.states != ours.states {
				return fmt.Errorf("%s: %s finds %d states, and warpcheck %d", p, c.name, m.states, ours.states)
			}
			fmt.Fprintf(table, "%s\t%d\t%.2f\t%.2f\t%d\t1/%.1f\t%.0f%%\t\n", c.name, m.states, m.wall.Seconds(), m.cpu.Seconds(),
				m.memory>>20, m.wall.Seconds()/ours.wall.Seconds(), 100*float64(ours.memory)/float64(m.memory))
		}
		fmt.Fprintln(table)
		if err := table.Flush(); err != nil {
			return err
		}
	}
	return nil
}
