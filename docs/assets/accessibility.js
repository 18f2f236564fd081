// Mends what the theme leaves out for keyboards and screen readers.
document$.subscribe(() => {
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");

  // The theme gives these the role of a toolbar's landmark; a page has many, and none needs finding.
  for (const buttons of document.querySelectorAll(".md-code__nav")) buttons.setAttribute("role", "none");

  // Whatever scrolls sideways must take the focus, or the arrow keys cannot scroll it.
  const overflow = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  for (const box of document.querySelectorAll(".md-typeset pre > code, .md-typeset__scrollwrap")) overflow.observe(box);
});

// The menu button is a label, which no key reaches. It stays from page to page.
for (const button of document.querySelectorAll("label.md-header__button[for=__drawer]")) {
  button.tabIndex = 0;
  button.insertAdjacentHTML("beforeend", '<span class="unseen">Menu</span>');
  button.addEventListener("keydown", (event) => {
    if (event.key === " ") {
      event.preventDefault();
      button.click();
    }
  });
}
