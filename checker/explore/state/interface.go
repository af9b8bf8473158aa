package state

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// An iface is an interface value as the runtime keeps it. The table is the
// same for all values of one dynamic type in one interface type.
type iface struct{ table, data unsafe.Pointer }

// A dynamic is a type met in an interface value.
type dynamic struct {
	table  unsafe.Pointer
	typ    reflect.Type
	direct bool // the value is the data word, and not behind it
	plan   *plan
}

// known numbers those types, from 1, alike for all coders.
var known struct {
	sync.Mutex
	types []dynamic
}

func (c *coder) saveInterface(r *ref, v *iface, out []uint64) []uint64 {
	if v.table == nil {
		return append(out, 0)
	}
	same := func(d dynamic) bool { return d.table == v.table }
	i := slices.IndexFunc(c.dynamic, same)
	if i < 0 {
		known.Lock()
		if i = slices.IndexFunc(known.types, same); i < 0 {
			t := reflect.NewAt(r.typ, unsafe.Pointer(v)).Elem().Elem().Type()
			zero := reflect.Zero(t).Interface()
			i = len(known.types)
			known.types = append(known.types, dynamic{table: v.table, typ: t, direct: (*iface)(unsafe.Pointer(&zero)).data == nil})
		}
		known.Unlock()
	}
	d := c.dynamicType(i)
	return c.save(d.plan, d.value(v), 1, append(out, uint64(i+1)))
}

func (c *coder) loadInterface(v, like *iface, in []uint64) []uint64 {
	if in[0] == 0 {
		return in[1:]
	}
	d := c.dynamicType(int(in[0] - 1))
	var model unsafe.Pointer
	if like != nil && like.table == d.table {
		model = d.value(like)
	}
	if v.table = d.table; d.direct {
		return c.load(d.plan, d.value(v), 1, model, present(model), in[1:])
	}
	v.data, in = c.loadOne(d.plan, model, in[1:])
	return in
}

func (c *coder) dynamicType(i int) *dynamic {
	if i >= len(c.dynamic) {
		known.Lock()
		c.dynamic = append(c.dynamic, known.types[len(c.dynamic):]...)
		known.Unlock()
	}
	d := &c.dynamic[i]
	if d.plan == nil {
		d.plan = c.plan(d.typ)
	}
	return d
}

func (d *dynamic) value(v *iface) unsafe.Pointer {
	if d.direct {
		return unsafe.Pointer(&v.data)
	}
	return v.data
}
