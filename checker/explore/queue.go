package explore

import (
	"encoding/binary"
	"slices"

	"github.com/warpcheck/warpcheck/checker/explore/state"
)

// pageSize is the bytes in a page of the queue.
//
// Neighbours in the queue are mostly siblings, so a flat state is written as
// its difference from the one before it on the page: for each eight words a
// byte that marks those that differ, and then those. Any other state is packed.
const pageSize = 4096

// A writer fills pages with states.
type writer struct {
	page        []byte
	previous    []uint64 // if states are flat
	full, empty [][]byte
	bytes       int64
}

// write adds the chosen states.
func (w *writer) write(states *reel[uint64], chosen []int32) {
	previous := w.previous
	for _, i := range chosen {
		words := states.at(int(i))
		if worst := 9*len(words) + 10; cap(w.page)-len(w.page) < worst {
			w.turnPage()
			w.page, w.previous = w.blankPage(worst), append(w.previous[:0], make([]uint64, states.width)...)
			previous = w.previous
		}
		if states.width > 0 {
			w.page, previous = w.page[:len(w.page)+differ(w.page[len(w.page):cap(w.page)], words, previous)], words
		} else {
			w.page = state.Pack(w.page, words)
		}
	}
	copy(w.previous, previous)
}

// differ writes how words differ from previous, and counts the bytes.
func differ(out []byte, words, previous []uint64) (n int) {
	previous = previous[:len(words)]
	for i := 0; i < len(words); {
		head, marks := n, 0
		n++
		for bit, end := 1, min(i+8, len(words)); i < end; i, bit = i+1, bit*2 {
			w := words[i]
			binary.LittleEndian.PutUint64(out[n:n+8], w)
			differs := -one(w != previous[i])
			marks, n = marks|bit&differs, n+8&differs
		}
		out[head] = byte(marks)
	}
	return n
}

func (w *writer) turnPage() {
	if len(w.page) > 0 {
		w.full = append(w.full, w.page)
	}
	w.page = nil
}

// blankPage has room for several states of the worst size, so that little of it is wasted.
func (w *writer) blankPage(worst int) []byte {
	for len(w.empty) > 0 {
		page := w.empty[len(w.empty)-1]
		if w.empty = w.empty[:len(w.empty)-1]; cap(page) >= 2*worst {
			return page[:0]
		}
		w.bytes -= int64(cap(page))
	}
	size := max(pageSize, 4*worst)
	w.bytes += int64(size)
	return make([]byte, 0, size)
}

// A reader takes states from pages.
type reader struct {
	pages        [][]byte
	page         []byte
	width        int
	buffer, rest []uint64
}

func (r *reader) open(pages [][]byte, width int) {
	*r = reader{pages: pages, width: width, buffer: r.buffer}
}

func (r *reader) more() bool { return len(r.rest)+len(r.page)+len(r.pages) > 0 }

// next gives words that are the caller's until it calls again.
func (r *reader) next() (words []uint64) {
	if len(r.rest) == 0 {
		return r.decode()
	}
	words, r.rest = r.rest[:r.width], r.rest[r.width:]
	return words
}

func (r *reader) decode() []uint64 {
	if len(r.page) == 0 {
		r.page, r.pages = r.pages[0], r.pages[1:]
	}
	if r.width == 0 {
		r.buffer, r.page = state.Unpack(r.buffer, r.page)
		return r.buffer
	}
	r.buffer = undiffer(append(r.buffer[:0], make([]uint64, r.width)...), r.page)
	r.page, r.rest = nil, r.buffer[2*r.width:]
	return r.buffer[r.width : 2*r.width]
}

// undiffer appends all the states of a page to the one before them. The page has room to spare.
func undiffer(words []uint64, page []byte) []uint64 {
	width, padded := len(words), page[:cap(page)]
	for n := 0; n < len(page); {
		words = slices.Grow(words, width)[:len(words)+width]
		previous, next := words[len(words)-2*width:][:width], words[len(words)-width:][:width]
		for i := 0; i < width; {
			marks := int(page[n])
			n++
			for end := min(i+8, width); i < end; i, marks = i+1, marks>>1 {
				w, differs := previous[i], -(marks & 1)
				next[i] = w ^ (w^binary.LittleEndian.Uint64(padded[n:n+8]))&uint64(differs)
				n += 8 & differs
			}
		}
	}
	return words
}
