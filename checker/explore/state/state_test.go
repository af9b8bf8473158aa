package state_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/warpcheck/warpcheck/checker/choice"
	"github.com/warpcheck/warpcheck/checker/explore/state"
)

//nolint:unused // the fields are reached by reflection
type (
	holed struct {
		a uint8
		b uint16
	}
	odd struct {
		a uint8
		b [5]uint16
	}
	boxed  struct{ time float64 }
	direct struct{ to *int }
	node   struct {
		value    int8
		next     *node
		children []node
	}
	// flat has no map, so it is undone by copying memory.
	flat struct {
		flag   bool
		time   float64
		small  float32
		wave   complex128
		name   string
		bytes  []byte
		times  []float64
		holed  []holed
		odd    []odd
		nested [][]int16
		pairs  [2]struct {
			n    int32
			list []string
		}
		empty []struct{}
		tree  *node
		value any
		named fmt.Stringer
	}
	everything struct {
		flat
		sets map[holed]map[string][]int
	}
)

func (b boxed) String() string  { return "boxed" }
func (*node) String() string    { return "node" }
func (d direct) String() string { return "direct" }

// fill gives v a random value from few, so that equal ones come up.
func fill(dice choice.Source, v reflect.Value, depth int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	n := dice.IntN(min(depth, 3) + 1)
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range v.Fields() {
			fill(dice, f, depth)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && n > 0 {
			v.Set(reflect.MakeSlice(v.Type(), n*n, n*n))
		}
		for i := range v.Len() {
			fill(dice, v.Index(i), depth-1+min(1, max(0, 1-depth)))
		}
	case reflect.Map:
		for range n {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(dice, key, depth)
			if fill(dice, elem, depth-1); v.IsNil() {
				v.Set(reflect.MakeMap(v.Type()))
			}
			v.SetMapIndex(key, elem)
		}
	case reflect.Pointer:
		if n > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			fill(dice, v.Elem(), depth-1)
		}
	case reflect.Interface:
		if n > 0 {
			inner := reflect.New(choice.Of(dice, reflect.TypeFor[boxed](), reflect.TypeFor[direct](), reflect.TypeFor[*node]())).Elem()
			fill(dice, inner, depth-1)
			v.Set(inner)
		}
	case reflect.Bool:
		v.SetBool(n&1 == 1)
	case reflect.String:
		v.SetString(choice.Of(dice, "", "a", "a\x00", "eight ch", "nine char"))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(choice.Of(dice, 0, 1, 0.1, -2.5, math.Inf(1)))
	case reflect.Complex128:
		v.SetComplex(complex(0, float64(n)))
	default:
		v.Set(reflect.ValueOf(choice.Of[int64](dice, 0, 1, -1, 200, 1<<40)).Convert(v.Type()))
	}
}

func random[T any](dice choice.Source) *T {
	v := new(T)
	fill(dice, reflect.ValueOf(v).Elem(), 3)
	return v
}

// show is an independent account of a value, in which nil and empty are alike.
func show(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range v.Fields() {
			parts = append(parts, show(f))
		}
	case reflect.Slice, reflect.Array:
		for _, e := range v.Seq2() {
			parts = append(parts, show(e))
		}
	case reflect.Map:
		for k, e := range v.Seq2() {
			parts = append(parts, show(k)+":"+show(e))
		}
		slices.Sort(parts)
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			parts = append(parts, v.Elem().Type().String(), show(v.Elem()))
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func text(v any) string { return show(reflect.ValueOf(v)) }

func roundTrips[T any](t *testing.T) {
	dice := choice.Seed(1)
	v := random[T](dice)
	codec, err := state.NewCodec(v)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for i := range 150 {
		want := random[T](dice)
		clone := state.Clone(want)
		if !reflect.DeepEqual(clone, want) || !state.Equal(clone, want) {
			t.Fatalf("cloned %s\nas %s", text(want), text(clone))
		}
		before := text(want)
		if fill(dice, reflect.ValueOf(clone).Elem(), 2); text(want) != before {
			t.Fatal("a change to a clone reached its source")
		}
		if state.Equal(clone, want) != (text(clone) == before) {
			t.Fatalf("Equal is wrong on %s\nand %s", before, text(clone))
		}
		if other, seen := texts[state.Key(want)]; seen && other != before {
			t.Fatalf("one key for %s\nand %s", before, other)
		}
		texts[state.Key(want)] = before

		words, _ := state.Unpack(nil, state.Pack(nil, codec.Append(nil, want)))
		if codec.Load(words); text(v) != before {
			t.Fatalf("loaded %s\nas %s", before, text(v))
		}
		if fill(dice, reflect.ValueOf(v).Elem(), 2); i%50 == 0 {
			runtime.GC()
		}
		if codec.Undo(); text(v) != before {
			t.Fatalf("undid %s\nto %s", before, text(v))
		}
	}
}

func TestRoundTrips(t *testing.T) {
	t.Run("everything", roundTrips[everything])
	t.Run("flat", roundTrips[flat])
	t.Run("byte", roundTrips[uint8])
	t.Run("dense", roundTrips[[11]int8])
	t.Run("holed", roundTrips[holed])
	t.Run("odd", roundTrips[odd])
	t.Run("slice", roundTrips[[]float64])
	t.Run("interface", roundTrips[any])
	t.Run("map", roundTrips[map[int8]bool])
	t.Run("nothing", roundTrips[struct{}])
}

func TestPack(t *testing.T) {
	words := []uint64{math.MaxUint64}
	for shift := range 64 {
		words = append(words, 1<<shift, 1<<shift-1)
	}
	for i := range uint64(1 << 16) {
		words = append(words, i, i<<48)
	}
	if got, rest := state.Unpack(nil, append(state.Pack(nil, words), 7)); !slices.Equal(got, words) || len(rest) != 1 {
		t.Error("the words changed")
	}
	small := [...]float64{0, 0.5, 1, 7.5, 31, math.Inf(1)}
	if key := state.Key(&small); len(key) != 1+len(small) {
		t.Errorf("%v takes %d bytes", small, len(key))
	}
}

type process struct {
	queue []int
	line  int        `explore:"-"`
	rule  func() int `explore:"-"`
}

type system struct {
	processes []process
	algorithm any
	byName    map[string]process
	shared    []int
}

func TestTaggedFieldsAreThoseOfTheInitialState(t *testing.T) {
	p := process{line: 7, rule: func() int { return 8 }}
	s := &system{processes: []process{p}, algorithm: p, byName: map[string]process{"a": p}}
	codec, _ := state.NewCodec(s)
	later := &system{processes: []process{{queue: []int{1}, line: 1}, {line: 2}}, algorithm: process{line: 3}, byName: map[string]process{"a": {line: 4}, "b": {line: 5}}}
	if clone := state.Clone(later); !reflect.DeepEqual(clone, later) {
		t.Errorf("cloned as %v", clone)
	}
	codec.Load(codec.Append(nil, later))
	s.processes[0].line++
	codec.Undo()
	got := []int{s.processes[0].line, s.processes[0].rule(), s.processes[1].line, s.algorithm.(process).line, s.byName["a"].line, s.byName["b"].line}
	if want := []int{7, 8, 0, 7, 7, 0}; !slices.Equal(got, want) || !state.Equal(s, later) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLoadLeavesAloneWhatAStepPointedTo(t *testing.T) {
	s := new(system)
	codec, _ := state.NewCodec(s)
	configuration := []int{1, 2, 3}
	s.shared = configuration
	if codec.Load(codec.Append(nil, &system{shared: []int{9}})); configuration[0] != 1 {
		t.Error("the configuration was overwritten")
	}
}

// A bag is the same state in any order.
type bag struct {
	items []uint64
	owner string `explore:"-"`
}

func (b *bag) AppendState(words []uint64) []uint64 {
	return append(append(words, uint64(len(b.items))), slices.Sorted(slices.Values(b.items))...)
}

func (b *bag) ReadState(words []uint64) []uint64 {
	b.items = slices.Clone(words[1 : 1+words[0]])
	return words[1+words[0]:]
}

func TestATypeMayEncodeItself(t *testing.T) {
	type outer struct {
		bag // its methods must not stand for n
		n   int
	}
	a, b := &outer{bag{[]uint64{2, 1}, "A"}, 5}, &outer{bag{[]uint64{1, 2}, "A"}, 5}
	if !state.Equal(a, b) || state.Equal(a, &outer{a.bag, 6}) || !reflect.DeepEqual(state.Clone(a), b) {
		t.Errorf("cloned as %v", state.Clone(a))
	}
	codec, _ := state.NewCodec(a)
	codec.Load(codec.Append(nil, b))
	a.items[0] = 9
	if codec.Undo(); !reflect.DeepEqual(a, b) {
		t.Errorf("undone to %v", a)
	}
}

func TestWhatCannotBeState(t *testing.T) {
	type inner struct{ Send func() }
	type misspelt struct {
		Line int `explore:"skip"`
	}
	cycle := &node{}
	cycle.next = cycle
	for want, v := range map[string]any{
		".Send holds a func":   []inner{},
		"holds a chan":         make(chan int),
		"leads back to itself": cycle,
		"the only such tag":    misspelt{},
	} {
		for range 2 {
			if _, err := state.NewCodec(&v); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestNoAllocationForEachState(t *testing.T) {
	v := random[everything](choice.Seed(3))
	v.sets = map[holed]map[string][]int{{1, 2}: {"a": {1}}, {3, 4}: nil}
	codec, _ := state.NewCodec(v)
	words, other := codec.Append(nil, v), []uint64(nil)
	v.sets = nil
	codec, _ = state.NewCodec(v)
	if n := testing.AllocsPerRun(100, func() {
		codec.Load(words)
		v.times = append(v.times, 1)
		other = codec.Append(other[:0], v)
		codec.Undo()
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func ExampleClone() {
	type monitor struct {
		queue []float64
		line  int `explore:"-"`
	}
	a := monitor{queue: []float64{1, 2}, line: 7}
	b := state.Clone(&a)
	b.line++
	fmt.Println(state.Equal(&a, b))
	b.queue[0]++
	fmt.Println(state.Equal(&a, b), a.queue)
	// Output:
	// true
	// false [1 2]
}
