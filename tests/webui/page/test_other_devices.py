"""Phones, televisions and second windows, in a Chromium made to behave as their browsers do."""

# ruff: noqa: RUF001 - the page uses typographic quotes

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import webui
from tests.scorekeeper.game_records import events
from tests.webui.evening import guest_of
from tests.webui.page.steps import NAMES, PHOTO, headline, tap, visit_screen
from tests.webui.page.test_screens import Looker
from tests.webui.stand_ins import reading, until
from webui.limits import INVITATION_GUESSES, INVITATION_MINUTES
from webui.live.actions import Bank, GoOut, Start
from webui.live.counting import KeyIn
from webui.network.invitation import Invitation

STATIC = Path(webui.__file__).parent / "static"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

AS_A_PHONE = """
    // Safari grants its first wake lock, and speaks for the first time, only within a tap.
    const inATap = () => window.event?.type === "click" || window.event?.type === "change";
    Object.assign(window, { locks: 0, said: [], maySpeak: false });
    if (navigator.wakeLock) navigator.wakeLock.request = async () => {
        if (!inATap()) throw new DOMException("", "NotAllowedError");
        await new Promise((later) => setTimeout(later));
        locks += 1;
        return Object.assign(new EventTarget(), { release() {} });
    };
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
    speechSynthesis.speak = ({ text }) => (window.maySpeak ||= inATap()) && said.push(text);
    // It freezes a video that is not on the page, and Android may never find idle time for toBlob.
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
        return this.isConnected ? play.call(this) : new Promise(() => {});
    };
    HTMLCanvasElement.prototype.toBlob = () => {};
"""

COUNT_CAMERAS = """
    window.opened = 0;
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = (wanted) => ++opened && open(wanted);
"""

NEWER_THAN_CHROMIUM_85 = {
    "js": r"\.(at|findLast\w*|toSorted|toReversed|toSpliced|with|replaceChildren|hasOwn|groupBy|randomUUID)\("
    r"|structuredClone|AbortSignal\.(timeout|any)|withResolvers|^await |static \{",
    # :has() may refine a rule, but not share one: an older browser drops the whole of it.
    "css": r":is\(|:where\(|\binset:|aspect-ratio|\d[ds]v[hw]|@container|@layer|color-mix"
    r"|^[^({]*,[^{]*:has\(",
}


@pytest.fixture
def opened(visit):
    def open_with(script, address, **options):
        page = visit("about:blank", **options)
        page.add_init_script(script)
        page.goto(address)
        return page

    return open_with


def frames_arrive(vision_parts):
    for _ in range(2):
        vision_parts.frame = None
        until(lambda: vision_parts.frame)


def test_a_phone_stays_the_camera_on_other_screens_and_through_a_restart(opened, visit, room, vision_parts):
    room.session.act(Start(NAMES))
    room.camera.choose("phone")
    room.phones.switch(True)
    link = room.phones.open_addresses[0].link(room.session.state.settings.secret, as_camera=True)
    phone = opened(AS_A_PHONE, link, refusals=["ERR_", 400, 403], **PHONE)
    expect(phone.get_by_text("Watching the table")).to_be_visible()
    tap(phone, "Tap to keep the screen on")
    expect(phone.get_by_text("Tap to keep the screen on")).to_be_hidden()
    assert phone.evaluate("locks") == 1

    visit_screen(phone, "Table")
    expect(phone.get_by_role("link", name="Its picture")).to_be_visible()
    phone.evaluate("document.querySelector('video').pause()")
    phone.wait_for_function("() => !document.querySelector('video').paused")
    frames_arrive(vision_parts)

    room.phones.switch(False)  # as at a clean exit
    host = visit()
    tap(host, "Let the phone in")
    expect(host.get_by_text("The phone is watching the table")).to_be_visible()
    phone.reload()
    visit_screen(phone, "Be the camera")
    expect(phone.get_by_text("Watching the table")).to_be_visible()


def test_a_second_window_leaves_the_camera_until_the_first_has_gone(
    opened, url, room, vision_parts, monkeypatch
):
    monkeypatch.setattr("webui.live.camera.CLAIM_SECONDS", 1000)
    room.session.act(Start(NAMES))
    first, second = opened(COUNT_CAMERAS, f"{url}#settings"), opened(COUNT_CAMERAS, url)
    expect(second.get_by_text("Not watching")).to_be_visible()
    tap(first, "This browser")
    expect(second.get_by_text("Not watching")).to_be_hidden()
    assert (first.evaluate("opened"), second.evaluate("opened")) == (1, 0)
    first.reload()
    first.wait_for_function("() => opened === 1")
    first.close()
    monkeypatch.setattr("webui.live.camera.CLAIM_SECONDS", 2)
    second.wait_for_function("() => opened === 1")
    frames_arrive(vision_parts)


def test_a_phone_speaks_after_a_tap_and_can_take_or_choose_a_photo(opened, url, room, vision_parts):
    room.session.act(Start(NAMES))
    room.camera.choose("0")
    phone = opened(AS_A_PHONE, f"{url}#settings", **PHONE)
    phone.get_by_label("Speak the turn and the score").click()
    assert phone.evaluate("said") == ["Speaking is on."]
    phone.reload()
    visit_screen(phone, "Checker")
    vision_parts.see(room, events(""))
    phone.wait_for_function("""() => said.includes("East's turn.")""")
    expect(phone.get_by_label("Take a photo")).to_have_attribute("capture", "environment")
    assert phone.get_by_label("Choose a photo").get_attribute("capture") is None
    vision_parts.readings = [reading("7S")]
    with phone.expect_response(re.compile("check-photo")):
        phone.get_by_label("Take a photo").set_input_files(PHOTO)


def test_a_television_joins_by_a_number_shows_the_game_stays_awake_and_reconnects(
    opened, visit, url, room, vision_parts
):
    for action in (Start(NAMES), GoOut(2), KeyIn(0, 20), KeyIn(1, 11), Bank()):
        room.session.act(action)
    room.camera.choose("0")
    host = visit(f"{url}#settings")
    tap(host, "Connect a television")
    typed = host.locator(".typed").inner_text()
    host.close()
    options = {"viewport": {"width": 1920, "height": 1080}, "refusals": ["ERR_INTERNET_DISCONNECTED"]}
    television = opened("delete Navigator.prototype.wakeLock", typed, **options)
    vision_parts.see(room, events("South meld 5H 6H 7H  discard 2C"))
    headline(television, "North’s turn")
    expect(television.locator(".standing")).to_have_text(["North0", "East0", "South31"])
    expect(television.locator("li", has_text="South").locator(".card")).to_have_count(3)
    expect(television.locator("a, button, input")).to_have_count(0)
    sizes = """[...document.querySelectorAll('.scoreboard :not(svg, svg *)')]
        .map((each) => parseFloat(getComputedStyle(each).fontSize))"""
    assert min(television.evaluate(sizes)) >= 0.04 * 1080
    television.wait_for_function("() => document.querySelector('video.backdrop').currentTime > 0")

    television.context.set_offline(True)
    expect(television.get_by_role("status")).to_contain_text("Out of touch")
    vision_parts.see(room, events("North discard 9C")[1:])
    television.context.set_offline(False)
    headline(television, "East’s turn")
    expect(television.get_by_role("status")).to_be_empty()


def test_the_scoreboard_keeps_the_knocked_out_and_fits_many_melds_or_eight_players(
    visit, url, room, vision_parts, act
):
    page = visit(f"{url}#tv", viewport={"width": 1920, "height": 1080})
    look, overflows = Looker(page, "television"), "document.documentElement.scrollHeight > innerHeight"
    room.camera.choose("0")
    rules, goal = {"scoring": "penalty", "knockout": True}, {"kind": "total", "number": 50}
    act("start", players=["Bo", "North", "East"], dealer=0, rules=rules, goal=goal)
    for action in (GoOut(1), KeyIn(0, 60), KeyIn(2, 11), Bank()):
        room.session.act(action)
    act("reseat", players=["North", "East"], dealer=0)
    vision_parts.see(room, events("East meld AH 2H 3H  discard 2C"))
    expect(page.locator(".standing")).to_have_text(["Bo60", "North0", "East11"])
    expect(page.locator("li.out")).to_have_count(1)
    look.at("scoreboard-knockout", "Out at 50")
    assert not page.evaluate(overflows)

    act("start", players=["North", "East"], rules={"deal": 15})
    vision_parts.see(
        room, events("East meld AH 2H 3H  meld 6D 6C 6S  meld 9S 10S JS  meld 7C 8C 9C JC 10C  discard 2C")
    )
    expect(page.locator(".laid .card")).to_have_count(14)
    look.at("scoreboard-many-melds", "First to")
    assert not page.evaluate(overflows)

    act("start", players=[*"ABCDEFGH"], rules={"game": "pad", "scoring": "penalty"})
    expect(page.locator(".standing")).to_have_count(8)
    look.at("scoreboard-eight", "deals")
    assert (page.evaluate(overflows), look.faults) == (False, [])


def test_the_scoreboard_spells_out_a_long_name_and_says_how_to_get_back_in(
    opened, url, room, vision_parts, act
):
    room.camera.choose("0")
    act("start", players=["Ann", "Aunt Christabel", *"CDEFGH"], dealer=0, rules={"scoring": "penalty"})
    vision_parts.see(room, events(""))
    room.phones.switch(True)
    link = room.phones.open_addresses[0].link(room.session.state.settings.secret)
    television = opened("", f"{link}#tv", viewport={"width": 1920, "height": 1080}, refusals=["ERR_", 403])
    headline(television, "Aunt Christabel’s turn")
    assert television.locator("h1 strong").evaluate("name => name.scrollWidth <= name.clientWidth")
    room.phones.switch(False)  # as at a clean exit
    expect(television.get_by_role("status")).to_contain_text("tap Connect a television")
    assert television.evaluate("document.documentElement.scrollHeight <= innerHeight")
    host = opened("", f"{url}#settings")
    host.get_by_role("button", name="Connect a television").evaluate("it => { it.click(); it.click(); }")
    expect(television.get_by_role("status")).to_be_empty()
    assert room.phones.invitation.accepts(host.locator(".typed").inner_text()[-6:])
    tap(host, "Close")
    assert host.get_by_role("dialog").count() == 0


def test_a_televisions_number_runs_out_with_time_or_wrong_guesses():
    now = [0]
    invitation = Invitation(lambda: now[0])
    assert not invitation.accepts("")
    code = invitation.issue()
    assert invitation.accepts(code)
    assert not any(invitation.accepts(f"wrong {guess}") for guess in range(INVITATION_GUESSES))
    assert not invitation.accepts(code)
    code, now[0] = invitation.issue(), 60 * INVITATION_MINUTES + 1
    assert not invitation.accepts(code)


def test_a_televisions_number_is_the_hosts_to_give_and_ends_with_the_code(app, client):
    guest = guest_of(app)
    code = client.post("/api/television/invite").json["code"]
    assert guest.get("/tv/wrong").status_code == 403
    assert guest.get(f"/tv/{code}").location == "/#tv"
    assert guest.get("/api/state").status_code == 200
    assert guest.post("/api/television/invite").status_code == 403
    client.post("/api/phones/renew")
    assert guest.get(f"/tv/{code}").status_code == 403


@pytest.mark.parametrize("kind", NEWER_THAN_CHROMIUM_85)
def test_the_page_uses_nothing_that_chromium_85_lacks(kind):
    files = sorted(STATIC.rglob(f"*.{kind}"))
    lines = [(path.name, line) for path in files for line in path.read_text(encoding="utf-8").splitlines()]
    assert lines
    assert [found for found in lines if re.search(NEWER_THAN_CHROMIUM_85[kind], found[1])] == []


def test_a_browser_that_is_too_old_is_told_so(opened, url):
    expect(opened("delete window.HTMLDialogElement", url).get_by_text("seems too old")).to_be_visible()
