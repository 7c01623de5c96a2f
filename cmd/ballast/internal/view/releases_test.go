package view

import (
	"strings"
	"testing"
)

func TestAShortImageKeepsItsNameTagAndTheStartOfItsDigest(t *testing.T) {
	for image, want := range map[string]string{
		"shop": "shop", "registry.example.org:5000/sales/shop:v2": "shop:v2",
		"sales/shop:v2@sha256:" + strings.Repeat("0123456789abcdef", 4): "shop:v2@sha256:0123456789ab",
	} {
		if got := ShortImage(image); got != want {
			t.Errorf("%s: got %s, want %s", image, got, want)
		}
	}
}
