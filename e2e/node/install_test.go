package node

import (
	"net"
	"slices"
	"testing"
)

// install runs Ballast and two Skippers as pods, and returns a URL for each Skipper.
func (c cluster) install(t *testing.T) (skippers []string) {
	image{name: "localhost/skipper:dev", program: tool(t, "skipper")}.load(t)
	must(t, c.Apply(t.Context(), render(t, "skipper.yaml", nil), "kube-system"))

	image{name: "localhost/ballast:test", program: ballastProgram}.load(t)
	c.installBallast(t)

	c.waitForPods(t, "ballast-system", 2)
	for _, pod := range c.waitForPods(t, "kube-system", 2) {
		skippers = append(skippers, "http://"+forward(t, net.JoinHostPort(pod.Status.PodIP, "9999")))
	}
	return skippers
}

func (c cluster) installBallast(t *testing.T, flags ...string) {
	c.ballast(t, slices.Concat([]string{"install", "--image=localhost/ballast:test"}, flags, []string{"--", "--skipper-service=kube-system/skipper"})...)
}
