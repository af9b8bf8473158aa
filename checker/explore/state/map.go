package state

import (
	"reflect"
	"slices"
	"unsafe"
)

// A mapPool holds what one map field needs, so that it allocates only once.
type mapPool struct {
	maps    []reflect.Value
	used    int
	entries [][2]reflect.Value // variables for a key and an element, not in use
}

// An entry is where the words of a map's key and element lie.
type entry struct{ from, to int }

// saveMap sorts the entries by their words, since a map has no order.
func (c *coder) saveMap(r *ref, m reflect.Value, out []uint64) []uint64 {
	if out = append(out, uint64(m.Len())); m.Len() == 0 {
		return out
	}
	pool := r.pool
	if len(pool.entries) == 0 {
		pool.entries = append(pool.entries, [2]reflect.Value{reflect.New(r.key.typ), reflect.New(r.elem.typ)})
	}
	e := pool.entries[len(pool.entries)-1]
	pool.entries = pool.entries[:len(pool.entries)-1]
	start, first := len(out), len(c.entries)
	for it := m.MapRange(); it.Next(); {
		e[0].Elem().SetIterKey(it)
		e[1].Elem().SetIterValue(it)
		from := len(out)
		out = c.save(r.elem, e[1].UnsafePointer(), 1, c.save(r.key, e[0].UnsafePointer(), 1, out))
		c.entries = append(c.entries, entry{from, len(out)})
	}
	pool.entries = append(pool.entries, e)
	slices.SortFunc(c.entries[first:], func(a, b entry) int { return slices.Compare(out[a.from:a.to], out[b.from:b.to]) })
	end := len(out)
	for _, e := range c.entries[first:] {
		out = append(out, out[e.from:e.to]...)
	}
	c.entries = c.entries[:first]
	return append(out[:start], out[end:]...)
}

func (c *coder) loadMap(r *ref, at, like unsafe.Pointer, in []uint64) []uint64 {
	c.opaque = true
	n, in := int(in[0]), in[1:]
	model := reflect.Zero(r.typ)
	if like != nil {
		model = reflect.NewAt(r.typ, like).Elem()
	}
	if c.cloning && n == 0 && model.IsNil() {
		return in
	}
	m := c.takeMap(r)
	reflect.NewAt(r.typ, at).Elem().Set(m)
	for range n {
		var key, elem, old unsafe.Pointer
		key, in = c.loadOne(r.key, nil, in)
		k := reflect.NewAt(r.key.typ, key).Elem()
		if !r.elem.dense && model.Len() > 0 && model.MapIndex(k).IsValid() {
			old = c.take(r.elem, 1)
			reflect.NewAt(r.elem.typ, old).Elem().Set(model.MapIndex(k))
		}
		elem, in = c.loadOne(r.elem, old, in)
		m.SetMapIndex(k, reflect.NewAt(r.elem.typ, elem).Elem())
	}
	return in
}

func (c *coder) takeMap(r *ref) reflect.Value {
	if c.cloning {
		return reflect.MakeMap(r.typ)
	}
	pool := r.pool
	if pool.used == len(pool.maps) {
		pool.maps = append(pool.maps, reflect.MakeMap(r.typ))
	}
	m := pool.maps[pool.used]
	pool.used++
	m.Clear()
	return m
}
