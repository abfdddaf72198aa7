"""Judging a network camera's certificate.

FFmpeg cannot: the build in OpenCV knows no authority, and does not say why it refuses a stream. So it is told
to accept any certificate, and is given an address only just after that has passed here.
"""

import hashlib
import socket
import ssl

from vision.sources.live import Untrusted

TRUST = "#trust="
"""After a stream's address, this comes before the fingerprint of a certificate that its owner trusts."""


def check_certificate(host: str, port: int, trusted: str, label: str, timeout_seconds: float) -> None:
    """Raises `Untrusted`, or `OSError` if no secure connection can be made. No password is sent."""

    def fingerprint(context: ssl.SSLContext) -> str:
        with (
            socket.create_connection((host, port), timeout_seconds) as plain,
            context.wrap_socket(plain, server_hostname=host) as secure,
        ):
            return hashlib.sha256(secure.getpeercert(binary_form=True) or b"").hexdigest()

    context = ssl.create_default_context()
    try:
        fingerprint(context)
    except ssl.SSLCertVerificationError as error:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if (shown := fingerprint(context)) != trusted:
            what = (
                "another certificate than the one that was trusted" if trusted else "an unknown certificate"
            )
            raise Untrusted(
                f"{label} has {what} ({error.verify_message.rstrip('.')}). "
                "Most cameras make their own, so if this one is yours, the host can trust it in Settings.",
                shown,
            ) from None
