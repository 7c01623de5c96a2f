package sandbox

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed programs.txt
var programs string

// Program returns the path of a program that `make tools` installs, such as "traefik" or "prometheus".
//
// $BALLAST_SKIPPER names another Skipper than the pinned one.
func Program(name string) (string, error) {
	if other := os.Getenv("BALLAST_SKIPPER"); name == "skipper" && other != "" {
		return other, nil
	}
	file, _, _ := strings.Cut(name, "@")
	return installedFile(name, filepath.Join("bin", file))
}

// RouteGroupCRD returns the definition that the sandbox's Skipper comes with.
func RouteGroupCRD() (string, error) {
	path, err := installedFile("skipper", "routegroups_crd.yaml")
	if err != nil {
		return "", err
	}
	crd, err := os.ReadFile(path)
	return string(crd), err
}

// installedFile finds a file of the package that brings a program.
func installedFile(program, file string) (string, error) {
	cache, err := ToolCache()
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(programs) {
		fields := strings.Fields(line)
		if len(fields) != 3 || fields[0] != program {
			continue
		}
		path := filepath.Join(cache, fields[1]+"-"+fields[2], file)
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("%s is not installed in %s: run `make tools`", program, cache)
		}
		return path, nil
	}
	return "", fmt.Errorf("the sandbox has no program %q: add it to programs.txt", program)
}

// ToolCache returns the directory in which programs are kept between runs.
func ToolCache() (string, error) {
	if dir := os.Getenv("BALLAST_TOOLS"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "ballast"), err
}
