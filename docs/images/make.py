"""Makes the README's animation and screenshots from the real studio: `python docs/images/make.py`."""

import io
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))
from browsing import answer, ask, button, chromium, draw_way_round, new_page, start_game, studio  # noqa: E402

FRAMES, FRAME_TIME = 90, 90  # milliseconds
SHOWN = 0.5, 0.9  # the part of the match that the animation shows
ANIMATION_SIZE = 960, 540
OPENING = "wwwwwwmsb222d1122a"  # keys: workers, three buildings, a guard and an attack


def picture(page: Any) -> Image.Image:
    page.locator("#workspace").evaluate("label => label.textContent = ''")
    page.mouse.move(0, 0)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def palette_of(image: Image.Image, colours: int) -> Image.Image:
    return image.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)


def watch(page: Any, url: str) -> None:
    page.goto(f"{url}/#watch?a=built-in:balanced")
    slider = page.get_by_role("slider")
    slider.wait_for()
    first, last = (int(share * int(slider.get_attribute("max"))) for share in SHOWN)
    frames = []
    for number in range(FRAMES):
        slider.fill(str(first + (last - first) * number // FRAMES))
        slider.blur()
        frames.append(picture(page).resize(ANIMATION_SIZE, Image.Resampling.LANCZOS))
    # With one palette and no dithering, what stands still costs nothing from frame to frame.
    palette = palette_of(frames[FRAMES // 2], 128)
    start, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    start.save(
        HERE / "watch.gif", save_all=True, append_images=rest, duration=FRAME_TIME, loop=0, optimize=True
    )


def play(page: Any, url: str) -> None:
    """A seeded game, moved on through the page's own routes until the first fight."""
    game = start_game(url)
    page.goto(f"{url}/#play")
    button(page, "Attack").wait_for()
    for key in OPENING:
        page.keyboard.press(key)
        page.locator(".log .pending").wait_for(state="detached")
    while True:
        moment = ask(url, "play/tick", game=game, speed=64)
        if sum(bool(unit["target"]) for unit in moment["units"]) >= 6:
            break
    button(page, "Go on").click()
    page.wait_for_timeout(600)
    palette_of(picture(page), 255).save(HERE / "play.png", optimize=True)


def teach(page: Any, url: str) -> None:
    page.goto(f"{url}/#teach")
    page.get_by_text("Click the map").wait_for()
    draw_way_round(page)
    button(page, "Save plan").click()
    answer(page, "Save")
    button(page, "Learn a style").click()
    answer(page, "Learn")
    page.locator(".words").wait_for()
    page.get_by_role("slider").evaluate(
        "bar => { bar.value = 0.5 * bar.max; bar.dispatchEvent(new Event('input')); }"
    )
    palette_of(picture(page), 255).save(HERE / "teach.png", optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, studio(folder) as url, chromium() as browser:
        for make in (watch, play, teach):
            with new_page(browser, reduced_motion="reduce") as page:
                make(page, url)


if __name__ == "__main__":
    main()
