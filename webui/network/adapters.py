"""This computer's addresses, and which of them a phone in the room is likeliest to reach."""

import ctypes
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

_VPN = re.compile(
    r"vpn|tun|\btap|\bwg\d|\bppp|\bzt|ipsec|wireguard|tailscale|zerotier|nordlynx|anyconnect|pangp|fortinet"
    r"|warp|mullvad|proton|hamachi",
    re.IGNORECASE,
)
_VIRTUAL = re.compile(
    r"virtual|docker|podman|\bbr-|bridge|veth|virbr|lx[cd]br|vmnet|vmware|vbox|hyper-v|wsl|vnic|parallels",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Network:
    address: str
    adapter: str
    """As the system's own settings name it."""
    is_vpn: bool
    is_virtual: bool
    is_default: bool


def networks() -> list[Network]:
    """The likeliest home network first. A public address is given only if there is no other."""
    default = _default_adapter()
    found = {
        IPv4Address(ip.ip): Network(
            ip.ip,
            ip.nice_name,
            # On Windows the adapter's name is its driver's, and the name that people see is on the address.
            is_vpn=bool(_VPN.search(f"{adapter.nice_name} {ip.nice_name}")),
            is_virtual=bool(_VIRTUAL.search(f"{adapter.nice_name} {ip.nice_name}")),
            is_default=default is not None and default in (adapter.name, adapter.index),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    usable = [ip for ip in found if not (ip.is_loopback or ip.is_link_local)]
    local = [ip for ip in usable if not ip.is_global] or usable
    return sorted(
        (found[ip] for ip in local),
        key=lambda net: (
            net.is_vpn,
            not net.is_default,
            net.is_virtual,
            not net.address.startswith("192.168."),
        ),
    )


def network_addresses() -> list[str]:
    return [network.address for network in networks()]


def _default_adapter() -> str | int | None:
    """The name, or on Windows the index, of the adapter that the system's default route leaves by."""
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "win32":
            index = ctypes.c_ulong()
            return None if ctypes.windll.iphlpapi.GetBestInterface(0, ctypes.byref(index)) else index.value
        if sys.platform == "darwin":
            command = ["/sbin/route", "-n", "get", "default"]
            route = subprocess.run(command, capture_output=True, text=True, timeout=2).stdout
            return next(iter(re.findall(r"interface: (\S+)", route)), None)
        rows = [line.split() for line in Path("/proc/net/route").read_text().splitlines()[1:]]
        defaults = [
            (int(metric), name) for name, _, _, _, _, _, metric, mask, *_ in rows if not int(mask, 16)
        ]
        return min(defaults)[1] if defaults else None
    return None
