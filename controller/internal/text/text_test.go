package text

import "testing"

func TestAValueIsTheSameHoweverItsFileWasSaved(t *testing.T) {
	for saved, want := range map[string]string{
		"":                                  "",
		"a\n b ":                            "a\n b ",
		"k":                                 "k",
		"ké\n":                              "ké",
		"ké\r\n  \r\n":                      "ké",
		"\ufeffké\r\n":                      "ké",
		"\xff\xfek\x00\xe9\x00\r\x00\n\x00": "ké",
		"\xfe\xff\x00k\x00\xe9\x00\n":       "ké",
		" k\xe9 \n":                         " k\xe9 ",
	} {
		if got := Decode([]byte(saved)); got != want {
			t.Errorf("%q is read as %q, want %q", saved, got, want)
		}
	}
	if got := Setting(map[string][]byte{"url": []byte("\ufeff a b \r\n")}, "url"); got != "a b" {
		t.Errorf("the setting is %q", got)
	}
}
