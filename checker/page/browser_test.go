package page

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/warpcheck/warpcheck/internal/outside"
	"github.com/warpcheck/warpcheck/ref/galt"
)

// browser starts headless Chromium, which can reach no host.
func browser(t *testing.T) context.Context {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped, because a browser is slow to start")
	}
	path := outside.Program(t, "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1360, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// A tab shows one page. The test fails if anything is written to its console,
// as any attempt to use the network would be by the page's security policy.
type tab struct {
	*testing.T
	ctx context.Context
}

func visit(browser context.Context, t *testing.T, log string, options Options) tab {
	t.Helper()
	html, err := Paths(source(log, options))
	path := filepath.Join(t.TempDir(), "page.html")
	if err == nil {
		err = os.WriteFile(path, html, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(browser, 2*time.Minute)
	p, console := tab{t, ctx}, chromedp.Console(ctx)
	t.Cleanup(func() {
		defer cancel()
		p.eval(`console.log("the end") ?? ""`)
		for message, err := range console {
			if err != nil || message.Text == "the end" {
				return
			}
			t.Errorf("the console says %v", message)
		}
	})
	p.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) click(selector string) { p.do(chromedp.Click(chromedp.CSS(selector))) }

func (p tab) eval(script string) string {
	p.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script))
	if err != nil {
		p.Fatal(err)
	}
	return result
}

// read joins the texts of what a selector finds.
func read(selector string) string {
	return `[...document.querySelectorAll("` + selector + `")].map((e) => e.textContent).join(", ")`
}

var clocks = read("#panel td:nth-child(2)")

func (p tab) want(script, want string) {
	p.Helper()
	if got := p.eval(script); got != want {
		p.Errorf("%s is %q, want %q", script, got, want)
	}
}

func TestInChromium(t *testing.T) {
	ctx, straggler := browser(t), logOf(t, "straggler", "")

	t.Run("Start and Reset", func(t *testing.T) {
		p := visit(ctx, t, straggler, Options{})
		p.want(clocks, "0, 0, 0")
		p.eval(`window.seen = []; new MutationObserver(() => seen.push(` + clocks + `)).observe(document.querySelector("#panel"), {childList: true});
			document.querySelector("#speed").value = "40"`)
		p.click("#start")
		if _, err := chromedp.Run(p.ctx, chromedp.Poll[bool](`slider.value === slider.max`)); err != nil {
			t.Fatal(err)
		}
		if seen := p.eval(`seen.join("; ")`); !regexp.MustCompile(`4, 9, 8; .*4, 5, 2; .*4, 9, 8$`).MatchString(seen) {
			t.Errorf("the clocks read %s", seen)
		}
		p.want(read(".column .undo"), "rolls back 9, rolls back 7, rolls back 8")
		p.want(read("#start"), "Start")
		p.click("#reset")
		p.want(clocks, "0, 0, 0")
		p.want(read(".column li, #diagram [clip-path] .event"), "")
	})

	t.Run("buttons, keys and slider", func(t *testing.T) {
		p := visit(ctx, t, straggler, Options{})
		p.click("#forward")
		p.click("#forward")
		p.click("#back")
		p.want(`slider.value`, "1")
		p.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft))
		p.want(read("#sentence"), "C handles 2")
		p.do(chromedp.KeyEvent(kb.End))
		p.want(clocks, "4, 9, 8")
		p.click("#slider") // in the middle
		p.want(read("#sentence"), "B rolls back 7")
		p.want(clocks, "4, 5, 8")
	})

	t.Run("a finding is one click away", func(t *testing.T) {
		p := visit(ctx, t, badRoss, Options{})
		p.want(read("#place"), "rank0.jsonl.gz:294")
		p.click("#reset")
		p.want(read("#diagram .finding"), "")
		p.click("#findings .law")
		p.want(read("#place"), "rank0.jsonl.gz:294")
		p.want(read("#diagram .finding text:last-child"), "tw.restore/state")
		if card := p.eval(read("#findings article")); !strings.Contains(card, "A rollback restores the state") {
			t.Errorf("the law is not in %q", card)
		}
	})

	t.Run("the wait-for graph", func(t *testing.T) {
		p := visit(ctx, t, logOf(t, "two-federates", "conventional"), Options{Algorithm: galt.Conventional{}})
		p.want(read("#graph .waits title"), "B waits for A, A waits for B")
	})

	t.Run("names stay text", func(t *testing.T) {
		names := []string{`"; x`, `</script><b>`}
		log := logOf(t, "two-federates", "conventional")
		for i, name := range names {
			quoted, _ := json.Marshal(name)
			log = strings.ReplaceAll(log, `"`+string(rune('A'+i))+`"`, string(quoted))
		}
		p := visit(ctx, t, log, Options{Title: "<!--<script>/*style*/"})
		for _, selector := range []string{"#panel td:first-child", ".column h2", "#diagram .name"} {
			p.want(read(selector), strings.Join(names, ", "))
		}
		p.want(read("h1, b"), "<!--<script>/*style*/, The law: ")
		p.want(`String(document.scripts.length)`, "2")
		if words := p.saved(); !slices.Contains(words, names[0]) || !slices.Contains(words, names[1]) {
			t.Errorf("the SVG file says %q", words)
		}
	})

	t.Run("long names and times stay legible", func(t *testing.T) {
		const fits = `String(part("panel").offsetWidth <= part("panel").parentElement.clientWidth)`
		for _, n := range []int{4, 7, 16} {
			p := visit(ctx, t, logOf(t, fmt.Sprintf(`federates: [{name: AirTrafficControl-N, lookahead: 0.123456789, script: [stay]},
  {name: AirTrafficControl-S, lookahead: 1, script: [NMRA 3.123456789]}, {count: %d, lookahead: 1, script: [TAR 9]}]`, n-2), ""), Options{})
			for _, selector := range []string{"#panel td:first-child", "#diagram > text", "#graph text"} {
				if names := p.eval(read(selector)); !strings.Contains(names, "l-N") || !strings.Contains(names, "l-S") {
					t.Errorf("%s cannot tell them apart: %s", selector, names)
				}
			}
			p.want(fits, "true")
		}
		visit(ctx, t, ross+"rootsim-engine-bad-gvt-high", Options{}).want(fits, "true")
	})

	t.Run("old arrows do not bury new ones", func(t *testing.T) {
		p := visit(ctx, t, ross+"rootsim-engine-bad-gvt-high", Options{})
		p.want(`String(document.querySelectorAll("#diagram .old").length < 300)`, "true")
	})

	t.Run("light, dark and SVG", func(t *testing.T) {
		const ground = `getComputedStyle(document.querySelector("figure")).backgroundColor`
		p := visit(ctx, t, straggler, Options{At: "28"})
		p.eval(`document.documentElement.dataset.theme = "light"`)
		p.want(ground, "rgb(255, 255, 255)")
		p.click("#theme")
		p.want(ground, "rgb(23, 27, 33)")
		words := p.saved()
		for _, want := range []string{"GVT 6", "−8", "straggler", "rgb(255, 255, 255)"} {
			if !slices.Contains(words, want) {
				t.Errorf("the SVG file lacks %q", want)
			}
		}
		p.want(ground, "rgb(23, 27, 33)")
	})

	t.Run("every step can be drawn", func(t *testing.T) {
		for _, log := range []string{
			logOf(t, "retraction", ""), logOf(t, "branching", ""), hung, `{"op":"gvt","time":"inf"}` + "\n",
			logOf(t, "federates: [{count: 20, lookahead: 0, script: [TAR inf]}]", ""),
		} {
			p := visit(ctx, t, log, Options{Lines: 80})
			p.want(`scene.steps.flatMap((_, i) => (go(i), /NaN|undefined|Infinity/.exec(canvas.innerHTML) ?? [])).join()`, "")
		}
	})
}

// saved presses Save SVG, and gives the texts and the attributes' values in the file.
func (p tab) saved() (words []string) {
	p.Helper()
	p.eval(`HTMLAnchorElement.prototype.click = function () { window.file = decodeURIComponent(this.href.split(",")[1]) }; ""`)
	p.click("#save")
	file := p.eval(`file`)
	if err := xml.Unmarshal([]byte(file), new(struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
	})); err != nil {
		p.Fatal(err)
	}
	for decoder := xml.NewDecoder(strings.NewReader(file)); ; {
		switch token, _ := decoder.Token(); token := token.(type) {
		case nil:
			return words
		case xml.CharData:
			words = append(words, string(token))
		case xml.StartElement:
			for _, attribute := range token.Attr {
				words = append(words, attribute.Value)
			}
		}
	}
}
