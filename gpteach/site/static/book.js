// Whatever scrolls sideways must be reachable by keyboard.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const scrollers = "div.math, span.math, pre, .pst-scrollable-table-container, .output.text_html";
  for (const element of document.querySelectorAll(`.bd-article :is(${scrollers})`)) {
    watcher.observe(element);
  }
});

// A page opened from disk may not fetch other pages, so search shows no excerpts there.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// The theme's label would hide the toggle's own words from a screen reader.
for (const summary of document.querySelectorAll("details.hide > summary")) {
  summary.removeAttribute("aria-label");
}
