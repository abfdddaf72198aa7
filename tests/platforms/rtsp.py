"""A film from a real RTSP server, MediaMTX, which dies in the middle of the hand and comes back."""

import socket
import subprocess
from contextlib import contextmanager

from tests.platforms.program import SLOWER, TRUTH, playing, started
from tests.webui.stand_ins import until
from webui.network.serving import LOOPBACK, bound

SETTINGS = """
logLevel: error
rtspAddress: {address}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: table, pass: hunter2, permissions: [{{action: publish}}, {{action: read}}]}}
paths: {{camera: }}
"""


def listens(port):
    with socket.socket() as client:
        return client.connect_ex((LOOPBACK, port)) == 0


def test_a_hand_is_scored_from_a_stream_that_drops_and_returns(film, tmp_path):
    with bound(LOOPBACK, 0) as free:
        port = free.getsockname()[1]
    address, settings = f"rtsp://table:hunter2@{LOOPBACK}:{port}/camera", tmp_path / "mediamtx.yml"
    settings.write_text(SETTINGS.format(address=f"{LOOPBACK}:{port}"))
    h264 = film.with_name("hand-h264.mp4")
    if not h264.exists():
        encoding = ["-c:v", "libx264", "-preset", "ultrafast", "-g", "10", "-threads", "1"]
        subprocess.run(["ffmpeg", "-v", "error", "-i", film, *encoding, h264], check=True)

    @contextmanager
    def camera(from_seconds):
        with started("mediamtx", settings, cwd=tmp_path) as server:
            until(lambda: listens(port))
            source = ["-readrate", 1 / SLOWER, "-ss", from_seconds, "-i", h264, "-c", "copy"]
            with started(
                "ffmpeg", "-nostdin", "-v", "fatal", *source, "-rtsp_transport", "tcp", "-f", "rtsp", address
            ):
                yield
                server.kill()

    with playing(tmp_path / "data", "--source", address) as program:
        program.until(lambda state: "cannot be reached" in state["page"]["camera"]["trouble"])
        with camera(0):
            program.until(lambda state: len(state["page"]["hand"]["timeline"]) >= 2)
        state = program.until(lambda state: state["page"]["camera"]["trouble"])
        assert "hunter2" not in str(state)
        with camera(TRUTH.entries[1].at_seconds + 1):
            program.scores_the_hand()
