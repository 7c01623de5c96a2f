package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// OtherRoute returns a request for one of SkipperOptions.OtherRoutes, which answers 502. Each has a path of its own,
// or Skipper would try all their hosts on every request.
func OtherRoute(index int) (host, path string) {
	return fmt.Sprintf("app-%d.others.test", index), fmt.Sprintf("/app-%d", index)
}

// writeOtherRoutes makes up routes of about 500 bytes, as a large cluster has them. Their ids sort all around those of any namespace.
func (s *Sandbox) writeOtherRoutes(count int) (string, error) {
	nobody, err := s.FreeAddress()
	if err != nil {
		return "", err
	}
	var routes strings.Builder
	for i := range count {
		id := fmt.Sprintf("kube_%c_team_%d__app_%d__app_%[3]d_others_test______app_%[3]d_6d5f7c9b84", 'a'+i/2%26, i/100, i)
		if i%2 == 1 {
			id = fmt.Sprintf("kube_rg__%c_team_%d__app_%d__all__0_0", 'a'+i/2%26, i/100, i)
		}
		host, path := OtherRoute(i)
		fmt.Fprintf(&routes, `%s: Host("^(%s[.]?(:[0-9]+)?)$") && PathSubtree(%q) -> setRequestHeader("X-Team", "team-%d") -> compress() -> <roundRobin%s>;`+"\n",
			id, strings.ReplaceAll(host, ".", "[.]"), path, i/100, strings.Repeat(`, "http://`+nobody+`"`, 9))
	}
	file, err := os.CreateTemp(s.Dir, "others-*.eskip")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(routes.String())
	return file.Name(), errors.Join(err, file.Close())
}
