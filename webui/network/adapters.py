"""This computer's addresses, and which of them a phone in the room is likeliest to reach."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address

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


def networks() -> list[Network]:
    """The likeliest home network first. A public address is given only if there is no other."""
    found = {
        IPv4Address(ip.ip): Network(
            ip.ip,
            ip.nice_name,
            # On Windows the adapter's name is its driver's, and the name that people see is on the address.
            is_vpn=bool(_VPN.search(f"{adapter.nice_name} {ip.nice_name}")),
            is_virtual=bool(_VIRTUAL.search(f"{adapter.nice_name} {ip.nice_name}")),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    usable = [ip for ip in found if not (ip.is_loopback or ip.is_link_local)]
    local = [ip for ip in usable if not ip.is_global] or usable
    return sorted(
        (found[ip] for ip in local),
        key=lambda net: (net.is_vpn, net.is_virtual, not net.address.startswith("192.168.")),
    )


def network_addresses() -> list[str]:
    return [network.address for network in networks()]
