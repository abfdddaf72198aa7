"""Looking at a screen: it must fit, and axe-core must find nothing.

If RUMMYCAM_SCREENSHOTS names a folder, each look is taken at every size, light and dark, and kept there.
"""

import os
from itertools import product
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

SIZES = {
    "phone": {"width": 360, "height": 740},
    "laptop": {"width": 1366, "height": 768},
    "television": {"width": 1920, "height": 1080},
}
PICTURES = os.environ.get("RUMMYCAM_SCREENSHOTS")

_REDRAWN = """async () => {
    document.dispatchEvent(new Event("visibilitychange"));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
}"""


def faults_of(page, name, sizes=tuple(SIZES)):
    if not PICTURES:
        return _audit(page, name)
    faults, size_before = [], page.viewport_size
    for size, colours in product(sizes, ("light", "dark")):
        page.set_viewport_size(SIZES[size])
        page.emulate_media(color_scheme=colours)
        page.evaluate(_REDRAWN)
        path, whole = Path(PICTURES) / f"{size}-{colours}-{name}.jpg", not page.get_by_role("dialog").count()
        page.screenshot(path=path, full_page=whole)
        faults += _audit(page, path.stem)
    page.set_viewport_size(size_before)
    return faults


def _audit(page, name):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    audit = "axe.run(dialog.open ? dialog : document, {resultTypes: ['violations']})"
    found = page.evaluate(f"{audit}.then(all => all.violations)")
    faults = [(name, rule["id"], rule["nodes"][0]["html"]) for rule in found]
    if page.evaluate("[document.documentElement, dialog].some(box => box.scrollWidth > box.clientWidth)"):
        faults.append((name, "wider than the screen"))
    return faults
