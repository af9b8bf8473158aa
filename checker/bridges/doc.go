// Package bridges holds warpcheck's C and C++, and the tests that compile them.
// There is nothing here to import.
//
// warpcheck.h writes Time Warp logs and federates' timed logs. The folder
// adapter is an adapter for any RTI with the IEEE 1516.1-2010 C++ API.
// docs/bridges.md tells how to use both.
package bridges
