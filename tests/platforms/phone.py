"""Chromium's fake camera as a phone: from the QR code, past the certificate's warning, to a scored hand."""

import shutil
import subprocess

import cv2
import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.platforms.program import SLOWER, playing
from tests.webui.page.steps import tap

ADDRESS = "192.168.77.2"
"""Added to the loopback of the part's own network namespace. Unlike 127.0.0.1, no browser trusts it."""


def test_a_phone_joins_by_the_qr_code_and_its_camera_scores_a_hand(film, tmp_path):
    assert subprocess.check_output(["ip", "route"]) == b"", "run this through .ci/platforms"
    subprocess.run(["ip", "address", "add", f"{ADDRESS}/32", "dev", "lo"], check=True)
    # Sensor noise is added, since a picture that repeats exactly counts as frozen.
    frames, rate = tmp_path / "camera.y4m", 5 / SLOWER
    filters = f"fps=5,noise=c0s=2:c0f=t,setpts=PTS*{SLOWER}"
    subprocess.run(["ffmpeg", "-v", "error", "-i", film, "-vf", filters, "-r", str(rate), frames], check=True)
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += [f"--use-file-for-fake-video-capture={frames}", "--no-proxy-server"]
    expect.set_options(timeout=120_000)
    with playing(tmp_path / "data", "--source", "none") as program, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        host = chromium.new_page(device_scale_factor=2)
        host.set_default_timeout(120_000)
        host.goto(f"{program.link}#settings")
        host.get_by_label("Let a camera follow the game").click()
        tap(host, "A phone")
        expect(host.get_by_text("will warn that the connection is not private")).to_be_visible()
        code = host.locator(".guide .qr img")
        expect(code).to_have_js_property("complete", True)
        picture = cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
        link = cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]
        assert link.startswith(f"https://{ADDRESS}:")
        host.close()

        phone = chromium.new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
        phone.set_default_timeout(120_000)
        phone.evaluate("(link) => { location.href = link; }", link)
        phone.locator("#details-button").click()
        phone.locator("#proceed-link").click()
        expect(phone.get_by_text("Watching the table")).to_be_visible()
        program.scores_the_hand()
    frames.unlink()
