"""The key that makes a browser or a program the host."""

import os
import secrets

from webui.data_folder import DataFolder

VARIABLE = "RUMMYCAM_HOST_KEY"


def host_key(folder: DataFolder) -> str:
    """The one that the environment sets, or else the folder's own, which is made at the first start."""
    key = os.environ.get(VARIABLE, "").strip()
    key = key or folder.secret(folder.host_key).decode(errors="replace").strip()
    if not key:
        key = secrets.token_hex(24)
        folder.keep_secret(folder.host_key, key.encode())
    return key
