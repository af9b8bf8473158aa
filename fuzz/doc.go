// Package fuzz checks the laws on random simulations, federations and schedules.
//
// Every generator draws from a [choice.Source], so one property serves a seed
// ([Property.Find]), rapid ([Property.Rapid]) and the bytes of go test -fuzz. The
// package's own tests are those properties and fuzz targets. Its functions
// check an algorithm of your own from an ordinary test.
package fuzz
