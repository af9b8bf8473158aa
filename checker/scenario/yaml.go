package scenario

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/warpcheck/warpcheck/checker/federation"
	"github.com/warpcheck/warpcheck/checker/simulation"
	"github.com/warpcheck/warpcheck/internal/field"
)

// maxValues limits a scenario with its aliases expanded. A long value counts once for each longValue bytes.
const maxValues, longValue = 1_000_000, 64

// positive are the keys whose 0 the decoder could not tell from their default, which is not 0.
var positive = []string{"checkpoint", "count", "in-flight", "messages", "nth", "repeat", "step"}

type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return e.cause }

func errorAt(n *yaml.Node, format string, args ...any) error {
	return &lineError{n.Line, fmt.Sprintf(format, args...)}
}

// decode reads and validates.
func (s *Scenario) decode(text []byte) error {
	if len(text) > MaxSize {
		return fmt.Errorf("a scenario has at most %d bytes", MaxSize)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return errors.New("the scenario is empty")
	} else if err != nil {
		return fmt.Errorf("%w (a scenario is YAML: \"key: value\" with a space after the colon, indented with spaces and not tabs)", err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return errorAt(&second, "a second scenario begins; a file holds one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	root := document.Content[0]
	if has(root, "federates") && has(root, "processes") {
		return errorAt(root, "a scenario is a federation, with federates, or a simulation, with processes, and not both")
	}
	var into any
	if distance(root, reflect.TypeFor[federation.Scenario]()) < distance(root, reflect.TypeFor[simulation.Scenario]()) {
		s.Federation = new(federation.Scenario)
		into = s.Federation
	} else {
		s.Simulation = new(simulation.Scenario)
		into = s.Simulation
	}
	t := tidier{budget: maxValues}
	clean, err := t.tidy(root, reflect.TypeOf(into), "a scenario")
	if err != nil {
		return err
	}
	if err := clean.Decode(into); err != nil {
		return err
	}
	err = s.world().Validate()
	if n := follow(clean, field.Path(err)); n != clean {
		return errorAt(n, "%v", err)
	}
	return err
}

// follow goes along a path of keys and indices, as far as the tidied scenario has them.
func follow(n *yaml.Node, path []any) *yaml.Node {
	for _, step := range path {
		i, isIndex := step.(int)
		if !isIndex {
			for i = 1; i < len(n.Content) && n.Content[i-1].Value != step; {
				i += 2
			}
		}
		if i >= len(n.Content) {
			break
		}
		n = n.Content[i]
	}
	return n
}

func has(n *yaml.Node, key string) bool {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if strings.EqualFold(n.Content[i].Value, key) {
			return true
		}
	}
	return false
}

// distance is how far a mapping's keys are from those of a struct.
func distance(n *yaml.Node, t reflect.Type) (sum int) {
	known := keys(t)
	for i := 0; n.Kind == yaml.MappingNode && i < min(len(n.Content), 100); i += 2 {
		_, d := nearest(n.Content[i].Value, known)
		sum += d
	}
	return sum
}

func keys(t reflect.Type) map[string]reflect.Type {
	known := map[string]reflect.Type{}
	for f := range t.Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); name != "" && name != "-" {
			known[name] = f.Type
		}
	}
	return known
}

// nearest gives the known key most like the typed one. Letter case and spaces are no distance.
func nearest(typed string, known map[string]reflect.Type) (key string, distance int) {
	typed = strings.ToLower(strings.Join(strings.Fields(typed[:min(len(typed), 100)]), ""))
	to := func(k string) int { return levenshtein.ComputeDistance(typed, k) }
	key = slices.MinFunc(slices.Sorted(maps.Keys(known)), func(a, b string) int { return cmp.Compare(to(a), to(b)) })
	return key, to(key)
}

// A tidier rewrites what people type as what the decoder expects, and refuses
// what the decoder would let through as zero: unknown keys, missing values, 2.5 as a count.
type tidier struct{ budget int }

func (t *tidier) tidy(n *yaml.Node, as reflect.Type, what string) (*yaml.Node, error) {
	if t.budget -= 1 + len(n.Value)/longValue; t.budget < 0 {
		return nil, errorAt(n, "a scenario has at most %d values, with its aliases expanded", maxValues)
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return t.tidy(n.Alias, as, what)
	case n.Tag == "!!null":
		return nil, errorAt(n, "%s has no value", what)
	case as.Kind() == reflect.Pointer:
		return t.tidy(n, as.Elem(), what)
	case as.Kind() == reflect.Struct:
		return t.mapping(n, keys(as), what)
	case as.Kind() == reflect.Slice:
		list, items := &yaml.Node{Kind: yaml.SequenceNode, Line: n.Line}, n.Content
		if n.Kind != yaml.SequenceNode {
			items = []*yaml.Node{n}
		}
		for _, item := range items {
			clean, err := t.tidy(item, as.Elem(), "an item of "+what)
			if err != nil {
				return nil, err
			}
			list.Content = append(list.Content, clean)
		}
		return list, nil
	case n.Kind != yaml.ScalarNode:
		return nil, errorAt(n, "%s must be a single value", what)
	}
	return scalar(n, as.Kind(), what)
}

func (t *tidier) mapping(n *yaml.Node, known map[string]reflect.Type, what string) (*yaml.Node, error) {
	if n.Kind != yaml.MappingNode {
		return nil, errorAt(n, "%s must be keys with values, such as \"key: value\" with a space after the colon", what)
	}
	clean, seen := &yaml.Node{Kind: yaml.MappingNode, Line: n.Line}, map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, distance := nearest(pair[0].Value, known)
		switch {
		case distance > 0 && strings.Contains(pair[0].Value, ":"):
			return nil, errorAt(pair[0], "%.40q needs a space after the colon", pair[0].Value)
		case distance > 0:
			return nil, errorAt(pair[0], "%s has no key %.40q; the nearest is %q", what, pair[0].Value, key)
		case seen[key]:
			return nil, errorAt(pair[0], "%q is given twice", key)
		}
		value, err := t.tidy(pair[1], known[key], key)
		if err != nil {
			return nil, err
		}
		seen[key], clean.Content = true, append(clean.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return clean, nil
}

func scalar(n *yaml.Node, as reflect.Kind, what string) (*yaml.Node, error) {
	var value any
	text := strings.ToLower(strings.TrimSpace(n.Value))
	number, err := strconv.ParseFloat(strings.Replace(text, ".inf", "inf", 1), 64)
	if err == nil && number <= 0 && slices.Contains(positive, what) {
		return nil, errorAt(n, "%s must be above 0, not %.40q", what, n.Value)
	}
	switch as {
	case reflect.String:
		return &yaml.Node{Kind: yaml.ScalarNode, Line: n.Line, Tag: "!!str", Value: n.Value}, nil
	case reflect.Bool:
		truth, known := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[text]
		if value = truth; !known {
			return nil, errorAt(n, "%s must be true or false, not %.40q", what, n.Value)
		}
	case reflect.Float64:
		if value = number; err != nil || math.IsNaN(number) {
			return nil, errorAt(n, "%s must be a number such as 0.5, not %.40q", what, n.Value)
		}
	default:
		if value = int64(number); err != nil || number != math.Trunc(number) || number < 0 || number >= 1<<53 {
			return nil, errorAt(n, "%s must be a whole number from 0 and below 2^53, not %.40q", what, n.Value)
		}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Line: n.Line, Value: strings.Replace(fmt.Sprint(value), "Inf", ".inf", 1)}, nil
}
