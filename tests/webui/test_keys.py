"""The host's key, and the keys that phones and televisions get for an evening."""

import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPSConnection
from urllib.parse import urlsplit

import pytest
from flask.testing import FlaskClient
from playwright.sync_api import expect

from tests.webui.evening import Screen, guest_of, hosted_app
from tests.webui.page.steps import tap
from tests.webui.stand_ins import ScriptedVision
from webui.limits import EVENING_HOURS, MOST_DEVICES, RESUME_MINUTES
from webui.network.access import COOKIE
from webui.network.phones import RECHECK_SECONDS, Phones
from webui.network.serving import LOOPBACK, bound
from webui.room import Room

SECOND_ADDRESS = "127.0.0.2"


class Calendar:
    def __init__(self):
        self.now = datetime.now(UTC)

    def __call__(self):
        return self.now


def joined(app, room, user_agent="iPhone"):
    room.session.configure(phones=True)
    phone = guest_of(app)
    phone.get(f"/?key={room.session.state.settings.secret}", headers={"User-Agent": user_agent})
    return phone


def status(client):
    return client.get("/api/state").status_code


def test_another_user_of_this_computer_gets_the_table_but_no_picture_and_deletes_nothing(app, room):
    host, other = Screen(room), FlaskClient(app)
    match = host.start()
    room.camera.choose("0")
    assert (other.get("/").status_code, other.get("/api/state").json["players"]) == (200, ["North", "East"])
    wrong = {"Authorization": "Bearer é"}
    for refused in (other.get("/api/camera/live"), other.delete(f"/api/matches/{match}", headers=wrong)):
        assert (refused.status_code, "open the link" in refused.json["error"]) == (403, True)
    assert "open the link" in other.get("/?key=wrong").text
    assert room.host_key not in other.get("/api/state").text + other.get("/").text
    assert len(host.sheets()) == 1


def test_the_link_leaves_a_cookie_that_makes_the_host_on_that_port_alone(app, room):
    browser = FlaskClient(app)
    assert browser.get(f"/?key={room.host_key}").location == "/"
    assert browser.get("/api/state").json["page"]["host"]
    assert browser.get("/api/state", base_url="http://localhost:81").json["page"]["host"] is None


def test_a_browser_without_the_key_is_told_how_to_become_the_host(visit, url, room):
    page = visit(host=False)
    expect(page.get_by_text("open the link that rummycam printed")).to_be_visible()
    expect(page.get_by_role("link", name="Settings")).to_be_visible()
    expect(page.get_by_role("link", name="History")).to_have_count(0)
    page.goto(f"{url}?key={room.host_key}")
    expect(page.get_by_role("link", name="History")).to_be_visible()
    assert (page.url, page.get_by_text("This browser is a guest").count()) == (url, 0)


def test_a_phone_learns_nothing_of_other_matches_and_renames_nobody_in_them(app, room):
    host = Screen(room)
    host.start(("Wilhelmina", "North"))
    host.start(("North", "Esat"))
    phone = Screen(room, joined(app, room))
    assert "Wilhelmina" not in phone.client.get("/api/state").text
    phone.post("player/rename", 403, id=host.id_of("North"), name="Nora")
    phone.post("player/rename", id=host.id_of("Esat"), name="East")
    assert host.get("state")["players"] == ["North", "East"]


def test_the_host_sees_each_device_and_shuts_one_out_for_good(app, room, visit, url, folder):
    iphone, android = joined(app, room), joined(app, room, "Linux; Android 14")
    code, keys = (
        room.session.state.settings.secret,
        [each.get_cookie(COOKIE).value for each in (iphone, android)],
    )
    assert len({code, *keys}) == 3
    stored = b"".join(path.read_bytes() for path in (folder.devices, *folder.path.glob("*-wal")))
    assert not any(secret.encode() in stored for secret in (code, *keys))
    page = visit(f"{url}#settings")
    expect(page.get_by_role("button", name="Shut out")).to_have_count(2)
    tap(page, f"Shut out: iPhone at {LOOPBACK}")
    expect(page.get_by_role("button", name="Shut out")).to_have_count(1)
    assert (status(iphone), status(android), iphone.get(f"/?key={code}").status_code) == (403, 200, 403)


def test_scanning_again_is_no_second_device_and_their_number_is_bounded(app, room):
    phone = joined(app, room)
    phone.get(f"/?key={room.session.state.settings.secret}")
    assert (len(room.phones.devices.joined), status(phone)) == (1, 200)
    assert [status(joined(app, room)) for _ in range(MOST_DEVICES)][-2:] == [200, 403]


def test_a_key_and_the_code_end_with_the_evening(room, folder):
    room.phones = Phones(room.session, folder, list, calendar := Calendar())
    app = hosted_app(room)
    phone, code = joined(app, room), room.session.state.settings.secret
    calendar.now += timedelta(hours=EVENING_HOURS - 1)
    assert status(phone) == 200
    calendar.now += timedelta(hours=1)
    room.tick(0)
    assert (status(phone), phone.get(f"/?key={code}").status_code) == (403, 403)


def test_after_a_restart_a_phone_keeps_its_key_but_the_old_code_lets_nobody_in(app, room, folder):
    key, code = joined(app, room).get_cookie(COOKIE).value, room.session.state.settings.secret
    with closing(Room(folder, ScriptedVision(), addresses=list)) as again:
        phone = guest_of(hosted_app(again))
        phone.set_cookie(COOKIE, key)
        assert status(phone) == 403
        again.phones.switch(True)
        assert (status(phone), guest_of(hosted_app(again)).get(f"/?key={code}").status_code) == (200, 403)


@pytest.mark.parametrize(
    ("crashed", "minutes", "addresses", "resumed"),
    [
        (True, 2, [SECOND_ADDRESS, LOOPBACK], [LOOPBACK]),
        (True, RESUME_MINUTES + 1, [LOOPBACK], []),
        (True, 2, [SECOND_ADDRESS], []),
        (False, 2, [LOOPBACK], []),
    ],
)
def test_phones_resume_only_soon_after_a_crash_and_on_the_same_addresses(
    app, room, folder, crashed, minutes, addresses, resumed
):
    room.phones.switch(True)
    if not crashed:
        room.phones.switch(False)
    with closing(Room(type(folder)(folder.path), ScriptedVision())) as again:
        later = datetime.now(UTC) + timedelta(minutes=minutes)
        again.phones = Phones(again.session, again.archive.folder, lambda: addresses, lambda: later)
        again.phones.serve(
            hosted_app(again), urlsplit(room.phones.open_addresses[0].url).port if crashed else 0
        )
        again.phones.resume()
        again.tick(0)
        assert [each.address for each in again.phones.open_addresses] == resumed
        assert again.session.state.settings.phones == bool(resumed)


def test_a_network_that_comes_or_goes_leaves_a_phones_connection_and_certificate_alone(folder):
    try:
        bound(SECOND_ADDRESS, 0).close()
    except OSError:
        pytest.skip("this system has only one loopback address")
    addresses = [LOOPBACK]
    with closing(Room(folder, ScriptedVision(), addresses=lambda: list(addresses))) as room:
        with bound(LOOPBACK, 0) as free:
            room.phones.serve(hosted_app(room), free.getsockname()[1])
        room.phones.switch(True)
        accepted = ssl.create_default_context(cafile=folder.certificate(LOOPBACK))
        accepted.verify_flags &= ~ssl.VERIFY_X509_STRICT
        place = urlsplit(room.phones.open_addresses[0].secure_url).netloc
        key = {"Cookie": f"{COOKIE}={room.phones.devices.add('iPhone', LOOPBACK)}"}
        with closing(HTTPSConnection(place, context=accepted)) as held:
            for step, now in enumerate(([LOOPBACK], [SECOND_ADDRESS, LOOPBACK], [LOOPBACK])):
                addresses[:] = now
                room.tick(step * RECHECK_SECONDS)
                assert [each.address for each in room.phones.open_addresses] == now
                with closing(HTTPSConnection(place, context=accepted)) as new:
                    for connection in (held, new):
                        connection.request("GET", "/api/state", headers=key)
                        assert b"revision" in connection.getresponse().read()


def test_the_link_that_the_browser_is_opened_with_is_good_once(app, room):
    first, second = FlaskClient(app), FlaskClient(app)
    assert first.get(f"/?key={room.opening_key}").status_code == 303
    assert second.get(f"/?key={room.opening_key}").status_code == 403
    assert [each.get("/api/state").json["page"]["host"] is not None for each in (first, second)] == [
        True,
        False,
    ]
