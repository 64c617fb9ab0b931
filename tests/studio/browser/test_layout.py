"""What is in view in a small window."""

import pytest
from browsing import button, start_game
from playwright.sync_api import expect

# The things that reach out of the window, or whose text is cut off or broken in mid-word.
NOT_WHOLE = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
    const box = element.getBoundingClientRect();
    const holder = element.closest(".orders")?.getBoundingClientRect() ?? { bottom: innerHeight };
    const lines = box.height / parseFloat(getComputedStyle(element).fontSize);
    const tall = element.matches(".name, .price") && lines > 1.6;
    const outside = box.right > innerWidth || box.bottom > holder.bottom;
    return tall || outside || element.scrollWidth > element.clientWidth + 1;
}).map((element) => element.textContent)"""


@pytest.mark.parametrize("size", [(800, 600), (1110, 680)])
def test_the_map_and_every_order_are_in_view_together(open_page, url, size):
    page = open_page(*size)
    start_game(url)
    page.goto(url)
    button(page, "Attack").wait_for()
    for keys in ("", "mskad"):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".waiting button")).to_have_count(len(keys))
        parts = ".field, .controls > *, .orders button, .name, .price, .side, .side .cut, .help, .top nav"
        assert page.evaluate(NOT_WHOLE, parts) == []
    assert min(page.locator(".field").bounding_box()[side] for side in ("width", "height")) > 300
