package state

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A packed word is one byte if it is a small integer, a float64 from 0.5 up
// with a short mantissa, infinity or -1. Otherwise that byte counts the low
// bytes that follow.
const (
	floatCodes = 112
	infCode    = floatCodes + 128
	minusCode  = infCode + 1
	longCodes  = 248
	floatBase  = 0x3fe0 // the top 16 bits of 0.5
	infinity   = 0x7ff << 52
)

// Pack appends words in about a byte each. Equal words give equal bytes.
func Pack(out []byte, words []uint64) []byte {
	out = binary.AppendUvarint(out, uint64(len(words)))
	n := len(out)
	out = slices.Grow(out, 9*len(words))
	out = out[:cap(out)]
	for _, w := range words {
		code, float := w, bits.RotateLeft64(w, 16)-floatBase
		if float < 128 {
			code = float + floatCodes
		}
		if float >= 128 && w >= floatCodes {
			switch w {
			case infinity:
				code = infCode
			case math.MaxUint64:
				code = minusCode
			default:
				size := (bits.Len64(w) + 7) / 8
				out[n] = byte(longCodes + size - 1)
				binary.LittleEndian.PutUint64(out[n+1:], w)
				n += 1 + size
				continue
			}
		}
		out[n] = byte(code)
		n++
	}
	return out[:n]
}

var shortWords = func() (words [longCodes]uint64) {
	for code := range uint64(infCode) {
		if words[code] = code; code >= floatCodes {
			words[code] = (code - floatCodes + floatBase) << 48
		}
	}
	words[infCode], words[minusCode] = infinity, math.MaxUint64
	return words
}()

// Unpack reads what one Pack wrote into the memory of buffer, and returns the
// words and the bytes left.
func Unpack(buffer []uint64, in []byte) (words []uint64, rest []byte) {
	count, n := binary.Uvarint(in)
	words = slices.Grow(buffer[:0], int(count))[:count]
	for i := range words {
		code := in[n]
		if n++; code < longCodes {
			words[i] = shortWords[code]
			continue
		}
		size := int(code-longCodes) + 1
		if n+8 <= len(in) {
			words[i] = binary.LittleEndian.Uint64(in[n:]) & (math.MaxUint64 >> (-size & 7 * 8))
		} else {
			var last [8]byte
			copy(last[:], in[n:n+size])
			words[i] = binary.LittleEndian.Uint64(last[:])
		}
		n += size
	}
	return words, in[n:]
}
