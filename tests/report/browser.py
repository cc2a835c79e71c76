"""Checks of pages in a real browser: the system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A phone, a laptop, and A4 between the pages' margins.
SIZES = {"phone": (390, "screen"), "laptop": (1280, "screen"), "A4": (703, "print")}

_FAULTS = """(scrolls) => {
  const faults = [], width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page is too wide");
  for (const box of document.querySelectorAll(".scroll")) {
    const name = box.closest("figure").id, content = box.firstElementChild;
    const edge = Math.min(width, box.getBoundingClientRect().right);
    const isCut = content.getBoundingClientRect().right > edge + 1;
    if (isCut && !(scrolls && getComputedStyle(box).overflowX == "auto")) faults.push(`${name} is cut off`);
    if (!box.previousElementSibling.matches("figcaption, .continued")) faults.push(`${name} has no title`);
    // Figures have type of 7 points or more, at 200 pixels to the inch.
    if (content.naturalWidth && 7 / 72 * 200 * content.width / content.naturalWidth < 8)
      faults.push(`${name} has labels under 8 pixels`);
  }
  return faults;
}"""


@contextmanager
def browser_tab():
    """Skips the test where Chromium or Playwright is missing."""
    playwright = pytest.importorskip("playwright.sync_api")
    found = filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser")))
    if not (executable := next(found, None)):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable, args=QUIET)
        try:
            yield browser.new_context(offline=True).new_page()
        finally:
            browser.close()


def faults_of(tab, first_page, follow=True):
    """Dead links and whatever is cut off, on a page and on all that it leads to."""
    faults, anchors, links, waiting = [], {}, set(), [Path(first_page).resolve()]
    while waiting:
        if (path := waiting.pop()) in anchors:
            continue
        tab.goto(path.as_uri())
        anchors[path] = tab.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
        if len(set(anchors[path])) < len(anchors[path]):
            faults.append(f"{path.name}: an anchor stands twice")
        for size, (width, media) in SIZES.items():
            tab.set_viewport_size({"width": width, "height": 800})
            tab.emulate_media(media=media)
            faults += [f"{path.name}, {size}: {fault}" for fault in tab.evaluate(_FAULTS, size == "phone")]
        for address in map(urlsplit, tab.eval_on_selector_all("a", "all => all.map(each => each.href)")):
            target = Path(url2pathname(address.path))
            links.add((target, unquote(address.fragment)))
            if follow and target.suffix == ".html" and target.exists():
                waiting.append(target)
    dead = [
        (path, name)
        for path, name in links
        if not path.exists() or name not in ["", *anchors.get(path, [name])]
    ]
    return faults + [f"dead link to {path}#{name}" for path, name in dead]
