"""Who may ask what."""

import socket
import ssl
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, build_opener

import pytest
from flask.testing import FlaskClient

from tests.webui.evening import guest_of
from webui.app import create_app
from webui.limits import WRONG_SECRETS_A_MINUTE
from webui.network.access import AccessGuard
from webui.network.serving import LOOPBACK, bound

FOR_PHONES = {
    "/tv",
    "/tv/<_code>",
    "/",
    "/static/<path:filename>",
    *(f"/api/{name}" for name in ("state", "act", "hold", "cut", "check", "check-photo", "count-photo")),
    "/api/camera/frame",
    "/api/decks/letter",
    "/api/hand",
    "/api/number",
    "/api/player/rename",
    "/api/check-photo/card",
    "/api/rules",
    "/api/rules/explain",
    "/api/rules/keep",
    "/api/pictures/<path:name>",
}


@pytest.fixture
def phone(app, room):
    room.session.configure(phones=True)
    phone = guest_of(app)
    assert phone.get(f"/?key={room.session.state.settings.secret}").headers["Location"] == "/"
    return phone


def test_without_the_secret_a_phone_gets_nothing(app, room):
    room.session.configure(phones=True)
    for path in ("/", "/?key=wrong", "/?key=é", "/api/state", "/static/js/main.js", "/nothing"):
        assert guest_of(app).get(path).status_code == 403


@pytest.mark.parametrize(("path", "body"), [("/api/phones/renew", {}), ("/api/settings", {"phones": False})])
def test_renewing_the_secret_or_turning_phones_off_shuts_them_out(phone, client, path, body):
    assert phone.get("/api/state").status_code == 200
    client.post(path, json=body)
    assert phone.get("/api/state").status_code == 403


@pytest.mark.parametrize("on_this_computer", [False, True])
def test_every_other_route_is_the_hosts_alone(phone, app, on_this_computer):
    guest = FlaskClient(app) if on_this_computer else phone
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            allowed = rule.rule in FOR_PHONES
            status = guest.open(rule.rule.replace("<", "").replace(">", ""), method=method).status_code
            assert (status != 403) == allowed, rule


def test_a_phone_is_told_neither_the_secret_nor_the_hosts_settings(phone, room):
    room.phones.switch(True)
    response = phone.get("/api/state")
    assert response.json["page"]["host"] is None
    assert room.session.state.settings.secret not in response.text


def test_guessing_is_stopped_for_a_minute_but_polling_with_an_old_secret_is_not(room):
    now = [0.0]
    room.session.configure(phones=True)
    phone, right = (
        guest_of(create_app(room, AccessGuard(room.host_key, room.phones, lambda: now[0]))),
        room.session.state.settings.secret,
    )
    assert {phone.get("/?key=old").status_code for _ in range(3 * WRONG_SECRETS_A_MINUTE)} == {403}
    for guess in range(WRONG_SECRETS_A_MINUTE):
        phone.get(f"/?key={guess}")
    assert phone.get(f"/?key={right}").status_code == 429
    now[0] += 61
    assert phone.get(f"/?key={right}").status_code == 303


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_web_page_can_neither_read_nor_change_a_match(client, room, headers):
    asked = {
        "revision": room.session.state.revision,
        "match": "",
        "action": {"type": "start", "players": ["A", "B"]},
    }
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/act", json=asked, headers=headers).status_code == 403
    assert client.post("/api/act", json=asked, headers={"Origin": "http://localhost"}).status_code == 200


def test_a_link_from_elsewhere_opens_the_page_under_a_strict_policy(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    policy = response.headers["Content-Security-Policy"]
    assert response.status_code == 200
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_streams_password_reaches_no_page_and_no_log(client, room, capfd, caplog):
    with bound(LOOPBACK, 0) as silent:
        source = f"rtsp://ann:hunter2@{LOOPBACK}:{silent.getsockname()[1]}/hunter2?key=hunter2"
        shown = [
            client.post("/api/camera/choose", json={"source": text}).text for text in (source[7:], source)
        ]
        shown += [client.get(path).text for path in ("/api/state", "/api/export.json")]
        assert LOOPBACK in room.camera.status.label
    room.camera.stop()
    assert "hunter2" not in "".join([*shown, *capfd.readouterr(), caplog.text])


def test_phones_have_a_port_only_while_they_are_on_and_the_same_certificate_each_time(app, room, folder):
    assert room.phones.open_addresses == ()
    room.phones.switch(True)
    (address,), certificate = room.phones.open_addresses, folder.certificate(LOOPBACK).read_bytes()
    trust = ssl.create_default_context(cafile=folder.certificate(LOOPBACK))
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    for as_camera in (False, True):
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(), HTTPSHandler(context=trust))
        with opener.open(address.link(room.session.state.settings.secret, as_camera=as_camera)) as response:
            assert (response.status, "key" in response.url) == (200, False)
    room.phones.switch(False)
    with pytest.raises(ConnectionRefusedError), socket.socket() as knock:
        knock.connect((LOOPBACK, urlsplit(address.url).port))
    room.phones.switch(True)
    assert folder.certificate(LOOPBACK).read_bytes() == certificate
