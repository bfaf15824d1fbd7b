package main

import (
	"io/ioutil"
	"os"
	"os/exec"
	"testing"
)

// Reads a FIFO, so that it runs for as long as it is needed.
func TestChurn(t *testing.T) {
	allocate(30)
	if _, err := ioutil.ReadFile(os.Getenv("CHURN_FIFO")); err != nil {
		t.Fatal(err)
	}
}

// GODEBUG=gctrace=1 would fail this.
func TestChildIsSilent(t *testing.T) {
	if os.Getenv("CHURN_CHILD") != "" {
		allocate(30)
		return
	}
	child := exec.Command(os.Args[0], "-test.run=TestChildIsSilent")
	child.Env = append(os.Environ(), "CHURN_CHILD=1")
	if output, err := child.CombinedOutput(); err != nil || string(output) != "PASS\n" {
		t.Fatalf("%v: %q", err, output)
	}
}
