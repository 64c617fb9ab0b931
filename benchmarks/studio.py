"""The studio in headless Chromium: the time for a frame, the size of a long replay, and the delay of an order."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import END_CYCLE
from sparmate.reports.replay import Replay, record_replay, write_replay
from sparmate.scripts.text import parse_script

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import button, chromium, link, new_page, studio

Row = tuple[str, str, str]

# Both sides build large armies and keep sending them, so that many units walk and fight.
WAR = """workers 50
build barracks
build barracks
build mill
defend soldier 40, archer 40
attack soldier 20, archer 10"""
SAMPLES = 200
ORDERS = 40

SHOW = """async (replay) => {
    const { Viewer } = await import("./viewer/viewer.js");
    const viewer = new Viewer("");
    document.querySelector("main").replaceChildren(viewer.element);
    await viewer.show(JSON.parse(replay));
    viewer.play(false);
    window.viewer = viewer;
}"""

# Reading a pixel back makes the browser finish its drawing within the measured time.
FRAMES = """async ([samples, moving]) => {
    const { field, tracks } = viewer;
    const units = (cycle) => tracks.statusAt("a", cycle).units + tracks.statusAt("b", cycle).units;
    const cycles = Array.from({ length: 100 }, (_, n) => n * 520);
    const first = cycles.reduce((best, cycle) => (units(cycle) > units(best) ? cycle : best));
    const times = [];
    for (let n = 0; n < samples; n++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        if (moving) field.camera.zoom = 1 + n / samples;
        viewer.seek(first + n);
        viewer.step(0);
        for (const canvas of [field.back, field.front]) canvas.getContext("2d").getImageData(0, 0, 1, 1);
        viewer.element.offsetHeight;
        times.push(performance.now() - start);
    }
    return [Math.min(...times.map((_, n) => units(first + n))), times];
}"""

# From the key's own time stamp to just after the first frame that has the order in the list on the map.
WATCH_ORDERS = """() => {
    const log = document.querySelector(".log");
    window.delays = { shown: [], taken: [] };
    addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
    new MutationObserver(() => {
        const list = log.querySelector(".pending") ? delays.shown : delays.taken;
        requestAnimationFrame(() => setTimeout(() => list.push(performance.now() - pressed)));
    }).observe(log, { childList: true });
}"""


def long_war() -> Replay:
    game = Skirmish()
    script = parse_script(WAR, game.info.rules)
    matches = [Match(script, script, "large", seed=seed) for seed in range(10)]
    results = game.play(matches)
    return record_replay(
        game, next(m for m, r in zip(matches, results, strict=True) if r.cycles == END_CYCLE)
    )


def spread(times: Sequence[float]) -> str:
    return f"{np.median(times):.1f} ms, {np.percentile(times, 95):.1f} ms"


def frame_rows(browser: Any, url: str, replay: Replay) -> Iterator[Row]:
    for width, height, moving in ((1280, 720, False), (1920, 1080, False), (1920, 1080, True)):
        page = new_page(browser, width, height)
        page.goto(f"{url}/#train")
        page.get_by_text("No run yet").wait_for()
        page.evaluate(SHOW, json.dumps(replay))
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})
        units, times = page.evaluate(FRAMES, [SAMPLES, moving])
        metrics = {row["name"]: row["value"] for row in meter.send("Performance.getMetrics")["metrics"]}
        what = f"A frame with {units} units at {width}×{height}{', while zooming' * moving}"
        yield what, f"{spread(times)}; CPU {1000 * metrics['TaskDuration'] / SAMPLES:.1f} ms", "16 ms"
        page.close()


def order_rows(browser: Any, url: str) -> Iterator[Row]:
    page = new_page(browser)
    page.goto(f"{url}/#train")
    link(page, "Play").click()
    button(page, "Start game").click()
    button(page, "Attack").wait_for()
    page.evaluate(WATCH_ORDERS)
    for number in range(ORDERS):
        page.wait_for_timeout(50 + number)  # so that orders meet every phase of the game's ticks
        page.keyboard.press("wq"[number % 2])
        while page.evaluate("delays.taken.length") <= number:
            page.wait_for_timeout(50)
    delays = page.evaluate("delays")
    yield "From a key to its order on the screen", spread(delays["shown"]), "100 ms"
    yield "To the same order confirmed: in the game, and saved", spread(delays["taken"]), "100 ms"


def main() -> None:
    replay = long_war()
    with tempfile.TemporaryDirectory() as folder, studio(folder) as url, chromium() as browser:
        write_replay(replay, file := Path(folder, "replay.html"))
        size = ("The page of that 30-minute replay", f"{file.stat().st_size / 1e6:.2f} MB", "2 MB")
        rows = [*frame_rows(browser, url, replay), size, *order_rows(browser, url)]
    print(
        "Headless Chromium without a GPU, and a war of large armies on the map `large`. Times are wall-clock:"
    )
    print(
        f"the median and the 95th percentile of {SAMPLES} frames or {ORDERS} orders. CPU is the mean time that"
    )
    print("the page's thread works on a frame.\n")
    print("| What | Measured | Limit |\n|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
