"""This browser as the camera, and the choice of camera, in Chromium."""

import json
import time

from playwright.sync_api import expect

from tests.vision.plugged_cameras import Computer, Plugged
from tests.vision.test_live_sources import Clock, picture
from tests.webui.evening import Screen
from tests.webui.page.steps import tap
from tests.webui.stand_ins import until
from vision.sources import PushedSource, list_cameras
from webui.live.watcher import BEHIND, SLOW

KEEPING_TABS_BUSY = [
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
]
"""Playwright starts Chromium with these, and no user does."""


def test_a_hidden_tab_sends_at_least_eight_new_frames_a_second(launch, url, room, monkeypatch):
    """A busy computer may miss that for a while, but a tab that is throttled never gets past one."""
    arrivals, push = {}, PushedSource.push

    def noted(source, frame):
        arrivals.setdefault(hash(frame[::8, ::8].tobytes()), time.monotonic())
        push(source, frame)

    def best_rate():
        times = list(arrivals.values())
        return max((16 / (last - first) for first, last in zip(times, times[16:], strict=False)), default=0)

    def title():
        return ask("Target.getTargetInfo", tab)["targetInfo"]["title"]

    # The fake camera would give 1080p, whose encoding would measure the processor and not the pacing.
    small = "const it = navigator.mediaDevices; it.getUserMedia = it.getUserMedia.bind(it, {video: true});"
    monkeypatch.setattr(PushedSource, "push", noted)
    Screen(room).start()
    with launch(frames_per_second=15, ignore_default_args=KEEPING_TABS_BUSY) as chromium:
        # Playwright keeps its own pages visible, so these tabs are opened past it.
        ask = chromium.new_browser_cdp_session().send
        tab = ask("Target.createTarget", {"url": f"{url}?key={room.host_key}"})
        until(lambda: title() == "rummycam")
        script = {
            "expression": f"{small} setInterval(() => (document.title = document.visibilityState), 100)"
        }
        message = json.dumps({"id": 1, "method": "Runtime.evaluate", "params": script})
        ask("Target.sendMessageToTarget", {"message": message, **ask("Target.attachToTarget", tab)})
        until(lambda: title() == "visible")
        room.camera.choose("browser")
        until(lambda: arrivals)
        ask("Target.createTarget", {"url": "about:blank"})
        until(lambda: title() == "hidden")
        arrivals.clear()
        until(lambda: len(arrivals) > 40 and best_rate() >= 8)
        assert title() == "hidden"


def test_a_slow_source_raises_a_notice_which_goes_when_it_is_quick_again(room):
    host, clock = Screen(room), Clock()
    host.start()
    room.camera.watch(source := PushedSource(clock=clock))
    for gap_seconds, notices in ((1, [SLOW]), (0.1, [])):
        for _ in range(6):
            clock.now += gap_seconds
            source.push(picture())
        until(lambda notices=notices: host.page["hand"]["notices"] == notices)


def test_a_computer_that_falls_behind_the_camera_says_so(room, monkeypatch):
    monkeypatch.setattr("webui.live.watcher._LONGEST_WORK_SECONDS", 0)
    host, clock = Screen(room), Clock()
    host.start()
    room.camera.watch(source := PushedSource(clock=clock))

    def notices_after_a_frame():
        clock.now += 0.1
        source.push(picture())
        return host.page["hand"]["notices"]

    assert notices_after_a_frame() == []
    until(lambda: notices_after_a_frame() == [BEHIND])


def test_no_camera_is_opened_for_a_preview_until_the_host_agrees(monkeypatch, vision_parts, visit):
    computer = Computer(monkeypatch, Plugged("C920", 128), Plugged("Integrated Camera", 64, "inside"))
    vision_parts.cameras = list_cameras
    page = visit()
    page.get_by_label("Let a camera follow the game").click()
    expect(page.get_by_role("button", name="Integrated Camera")).to_be_visible()
    tap(page, "Look again", "Show what each sees")
    assert [camera.opened for camera in computer.plugged] == [0, 0]
    tap(page, "Switch them on")
    expect(page.locator(".preview img")).to_have_count(2)
