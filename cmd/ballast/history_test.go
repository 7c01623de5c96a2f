package main

func historyVerbs(s *stage) {
	annotate := func(hash string, annotations ...string) {
		_, err := s.sandbox.Kubectl(s.t.Context(), append([]string{"annotate", "--overwrite", "-n", s.namespace, "replicaset/shop-" + hash}, annotations...)...)
		check(s.t, err)
	}
	annotate("h1", `ballast.dev/accepted-spec={"ingress": {"hosts": ["old.example.org"], "backendPort": 80}}`)
	annotate("h2", "ballast.dev/standing=failed")
	annotate("h3", "ballast.dev/standing=untried", `ballast.dev/accepted-spec={"ingress": {"hosts": ["shop.example.org"], "backendPort": 80}}`)
	s.do("history shop", "history shop --diff", "history shop --diff v2 stable", "history shop 3", "history shop --diff 9")
	s.comment("without a release, it is what the last one changed")
	s.status(`"stableRS": "h3", "previousStableRS": "h1"`)
	s.do("history shop --diff")
	annotate("h1", "ballast.dev/source={")
	s.do("history shop --diff")
}
