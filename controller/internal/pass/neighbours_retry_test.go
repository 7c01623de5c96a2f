package pass

import "testing"

func TestRetriedReadsWaitUntilANarrowerRolloutHasMoved(t *testing.T) {
	s := newStreet(t)
	api, _ := s.apply("api", onIngress("path: /api")), s.apply("shop", onIngress())
	s.settle()
	s.expect(api, "Weight(2)", "")

	shop := s.apply("shop", onIngress()+"\nguard: {retryOnStable: true}")
	s.pass(shop)
	s.expect(shop, "", "waiting for the Rollout default/api to make room on a")
	s.settle()
	s.expect(api, "Weight(24)", "")
	s.expect(shop, "", "")
}
