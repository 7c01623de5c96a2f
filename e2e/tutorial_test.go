package e2e

import "testing"

func TestTutorialWorksAsWritten(t *testing.T) {
	if ran := newEnv(t).newReader().follow("tutorial.md", ""); ran < 10 {
		t.Errorf("found only %d commands", ran)
	}
}
