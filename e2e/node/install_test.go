package node

import (
	"net"
	"testing"
)

// install runs Ballast and two Skippers as pods, and returns a URL for each Skipper.
func (c cluster) install(t *testing.T) (skippers []string) {
	image{name: "localhost/skipper:dev", program: tool(t, "skipper")}.load(t)
	must(t, c.Apply(t.Context(), render(t, "skipper.yaml", nil), "kube-system"))

	image{name: "localhost/ballast:test", program: ballastProgram}.load(t)
	c.ballast(t, "install", "--image=localhost/ballast:test", "--", "--skipper-service=kube-system/skipper")

	c.waitForPods(t, "ballast-system", 2)
	for _, pod := range c.waitForPods(t, "kube-system", 2) {
		skippers = append(skippers, "http://"+forward(t, net.JoinHostPort(pod.Status.PodIP, "9999")))
	}
	return skippers
}
