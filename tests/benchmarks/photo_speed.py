"""How long photos take: on the command line, and on the page from the shutter to the cards."""

import json
import shutil
import statistics

from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import RUMMYCAM, cost_of, serving
from tests.benchmarks.phone_photos import SIZES, hand_of_cards, whole_deck, write_photo

_WIFI = {"offline": False, "latency": 10, "downloadThroughput": 40e6 / 8, "uploadThroughput": 40e6 / 8}

_SEND = """async ([input, fromAPhone]) => {
  const smaller = fromAPhone && (await import("/static/js/photo_upload.js").catch(() => null))?.madeSmaller;
  const began = performance.now();
  const body = smaller ? await smaller(input.files[0]) : input.files[0];
  const answer = await (await fetch("/api/check-photo", { method: "POST", body })).text();
  return [(performance.now() - began) / 1000, answer];
}"""

_FILE_INPUT = (
    "document.documentElement.appendChild(Object.assign(document.createElement('input'), {type: 'file'}))"
)


def on_the_command_line(folder):
    hands = [write_photo(folder / f"hand-{seed}.jpg", hand_of_cards(seed)) for seed in range(10)]
    deck = write_photo(folder / "deck.jpg", whole_deck())
    for name, photos in (("one photo", hands[:1]), ("a whole deck", [deck]), ("50 photos", hands * 5)):
        print(f"read of {name}, in 12 megapixels: {cost_of(*RUMMYCAM, 'read', *photos)}")


def on_the_page(folder):
    """Each figure is the median of three, after one photo has loaded the nets."""
    cards = hand_of_cards(0)
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with serving(folder / "photos", "--source", "none") as (_, link), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(link)
        chooser = page.evaluate_handle(_FILE_INPUT)
        network = page.context.new_cdp_session(page)
        for from_a_phone, where in ((False, "on the host"), (True, "over 40 Mbit/s")):
            if from_a_phone:
                network.send("Network.enable")
                network.send("Network.emulateNetworkConditions", _WIFI)
            for megapixels in SIZES:
                photo = write_photo(folder / f"{megapixels}.jpg", cards, megapixels)
                chooser.set_input_files(photo)
                times, answers = zip(
                    *(page.evaluate(_SEND, [chooser, from_a_phone]) for _ in range(4)), strict=True
                )
                found = sum(len(group["cards"]) for group in json.loads(answers[-1])["groups"])
                what = f"{megapixels} megapixels in {photo.stat().st_size / 1e6:.1f} MB, {where}"
                print(
                    f"A photo of {what}: {statistics.median(times[1:]):.2f} s, {found} of {len(cards)} cards"
                )
