//go:build go1.21
// +build go1.21

package main

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
)

func liftMemoryLimit() { debug.SetMemoryLimit(math.MaxInt64) }

// Members of a JSON object, each followed by a comma.
func newerFigures() string {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/cpu/classes/gc/total:cpu-seconds"},
		{Name: "/cpu/classes/gc/pause:cpu-seconds"},
	}
	metrics.Read(samples)
	return fmt.Sprintf(`"live": %d, "concurrent": %.0f, `, samples[0].Value.Uint64(),
		(samples[1].Value.Float64()-samples[2].Value.Float64())*1e9)
}
