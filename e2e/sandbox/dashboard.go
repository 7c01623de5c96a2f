package sandbox

import (
	"context"
	"errors"
	"regexp"
)

var dashboardGreeting = regexp.MustCompile(`dashboard at (\S+?)/?\s`)

// StartDashboard runs `ballast dashboard`, and returns the address that it has printed, without a final slash.
func (s *Sandbox) StartDashboard(ctx context.Context, program string, flags ...string) (process *Process, url string, err error) {
	address, err := s.FreeAddress()
	if err != nil {
		return nil, "", err
	}
	if process, err = s.Run(Command{Path: program, Args: append([]string{"dashboard", "--address=" + address}, flags...)}); err != nil {
		return nil, "", err
	}
	err = process.waitUntil(ctx, func(context.Context) error {
		printed := dashboardGreeting.FindStringSubmatch(process.Log())
		if printed == nil {
			return errors.New("it has printed no address")
		}
		url = printed[1]
		return nil
	})
	return process, url, err
}
