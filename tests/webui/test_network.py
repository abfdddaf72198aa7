"""Which address phones are given, and a listener that outlasts what Windows does to it."""

import asyncio
import gc
import socket
import threading
from contextlib import ExitStack, closing, suppress
from urllib.request import ProxyHandler, build_opener

import ifaddr
import pytest
import uvicorn

from webui.network import adapters
from webui.network.serving import LOOPBACK, HttpServer, bound

WIFI = ("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", "10.0.0.7")
OTHERS = [
    ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.1"),
    ("Hyper-V Virtual Ethernet Adapter", "vEthernet (Default Switch)", "192.168.112.1"),
    ("VMware Virtual Ethernet Adapter for VMnet8", "VMware Network Adapter VMnet8", "192.168.80.1"),
    ("bridge100", "bridge100", "192.168.64.1"),
    ("docker0", "docker0", "172.17.0.1"),
]
VPNS = [
    ("utun4", "utun4", "192.168.200.2"),
    ("TAP-Windows Adapter V9", "Local Area Connection", "192.168.255.6"),
    ("Wintun Userspace Tunnel", "Office", "192.168.9.2"),
    ("wg0", "wg0", "192.168.9.2"),
]


@pytest.fixture
def first_of(monkeypatch):
    def first(*listed):
        made = [
            ifaddr.Adapter(driver, driver, [ifaddr.IP(address, 24, name)], index)
            for index, (driver, name, address) in enumerate(listed)
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: made)
        return adapters.networks()[0].adapter

    return first


@pytest.mark.parametrize("other", OTHERS + VPNS, ids=lambda other: other[0])
def test_the_wifi_comes_before_a_virtual_adapter(first_of, other):
    assert first_of(other, WIFI) == "Wi-Fi"


@pytest.mark.parametrize("vpn", VPNS, ids=lambda vpn: vpn[0])
def test_a_vpn_comes_last(first_of, vpn):
    assert first_of(vpn, OTHERS[0]) == "Ethernet 2"


class ProactorAfterAReset(asyncio.SelectorEventLoop):
    """Windows' usual loop, once a client has reset during an accept: it has closed the listening socket."""

    def _start_serving(self, protocol_factory, listening, *_, **__):
        listening.close()

    def _stop_serving(self, listening):
        pass


def test_the_listener_does_not_run_on_the_loop_that_windows_would_give_it(monkeypatch):
    def app(environ, start_response):
        start_response("200 OK", [])
        return [b"served"]

    monkeypatch.setattr(uvicorn.Config, "get_loop_factory", lambda _: ProactorAfterAReset, raising=False)
    opener = build_opener(ProxyHandler({}))
    with closing(HttpServer(app, bound(LOOPBACK, 0))) as listener, opener.open(listener.url) as answer:
        assert answer.read() == b"served"


def test_closing_while_pages_connect_leaves_no_socket_open(recwarn):
    for _ in range(5):
        server = HttpServer(lambda environ, start_response: [], bound(LOOPBACK, 0))
        closer = threading.Thread(target=server.close)
        with ExitStack() as pages:
            closer.start()
            while closer.is_alive():
                with suppress(OSError):
                    pages.enter_context(socket.create_connection((LOOPBACK, server.port), 0.1))
                closer.join(0.001)
    gc.collect()
    assert [str(warning.message) for warning in recwarn] == []
