// Allocates, prints the runtime's own figures as JSON, and ends in the way that it is told to.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"
	"time"
)

var (
	megabytes = flag.Int("mb", 60, "how much to allocate")
	forced    = flag.Int("forced", 2, "how many cycles to ask for afterwards")
	tail      = flag.Int("tail", 0, "megabytes to allocate after the last cycle")
	ending    = flag.String("end", "return", "return, exit, panic, term, kill or exec")
	steps     = flag.Bool("steps", false, "first run a cycle for each line of stdin")
)

type node struct {
	next    *node
	payload []byte
}

// The last of what each worker has allocated.
var kept [2][]*node

func allocate(megabytes int) {
	var workers sync.WaitGroup
	for worker := range kept {
		workers.Add(1)
		go func(worker int) {
			defer workers.Done()
			if kept[worker] == nil {
				kept[worker] = make([]*node, 1000)
			}
			for i := 0; i < megabytes*1000; i++ {
				kept[worker][i%1000] = &node{payload: make([]byte, i%900)}
			}
		}(worker)
	}
	workers.Wait()
}

func followSteps() {
	fmt.Fprintln(os.Stderr, "ready")
	for lines, count := bufio.NewScanner(os.Stdin), 1; lines.Scan(); count++ {
		allocate(1)
		runtime.GC()
		fmt.Fprintln(os.Stderr, "step", count)
	}
}

func printTruth() {
	var stats runtime.MemStats
	fmt.Printf(`{"version": "%s", %s`, runtime.Version(), newerFigures())
	runtime.ReadMemStats(&stats)
	fmt.Printf(`"collections": %d, "forced": %d, "paused": %d, "allocated": %d, "freed": %d}`+"\n",
		stats.NumGC, stats.NumForcedGC, stats.PauseTotalNs, stats.TotalAlloc,
		stats.TotalAlloc-stats.HeapAlloc)
}

func end() {
	switch *ending {
	case "exit":
		os.Exit(3)
	case "panic":
		panic("as asked")
	case "term":
		syscall.Kill(os.Getpid(), syscall.SIGTERM)
	case "kill":
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "exec":
		panic(syscall.Exec(flag.Arg(0), flag.Args(), os.Environ()))
	default:
		return
	}
	time.Sleep(time.Hour)
}

func main() {
	flag.Parse()
	if *steps {
		followSteps()
	}
	allocate(*megabytes)
	// No cycle may begin after the figures have been printed.
	debug.SetGCPercent(-1)
	liftMemoryLimit()
	for i := 0; i < *forced; i++ {
		runtime.GC()
	}
	allocate(*tail)
	printTruth()
	end()
}
