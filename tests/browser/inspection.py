"""What axe, and a phone's width, find wrong with the page that is on show."""

from axe_playwright_python.sync_playwright import Axe

DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
# What a theme or a width can change. The other rules read the markup, which stays the same.
_RULES_OF_LOOKS = [
    "color-contrast",
    "link-in-text-block",
    "scrollable-region-focusable",
    "button-name",
    "link-name",
]
_FAULTS = """async ([context, options]) => {
    const { scrollWidth, clientWidth } = document.documentElement;
    // Hundreds of zones, and rows built just like an earlier one, only make axe slow.
    for (const list of document.querySelectorAll("datalist")) list.replaceChildren();
    const builds = new Set();
    for (const row of document.querySelectorAll("main :is(tr, li, .track)")) {
        const parts = [row.parentElement, row, ...row.querySelectorAll("*")];
        const build = parts.map((part) => `${part.tagName}.${part.classList}`).join();
        if (builds.has(build) && !row.querySelector("th")) context.exclude.push(row);
        builds.add(build);
    }
    const { violations } = await axe.run(context, { ...options, resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
        .concat(scrollWidth > clientWidth ? [`is ${scrollWidth}px wide`] : []);
}"""


def faults_of(page, *, with_frame=False):
    """In the light theme on a desktop, then in the dark one on a phone, without loading again."""
    if page.evaluate("!window.axe"):
        page.evaluate(Axe().axe_script)
    context = {"exclude": [] if with_frame else [".sidebar", "#banner"]}
    # "region" is slow, and never serious.
    for size, theme, options in (
        (DESKTOP, "light", {"rules": {"region": {"enabled": False}}}),
        (PHONE, "dark", {"runOnly": _RULES_OF_LOOKS}),
    ):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        for fault in page.evaluate(_FAULTS, [context, options]):
            yield f"{page.url} ({theme}, {size['width']}px): {fault}"
