"""Opening an OpenCV capture without letting it write to the terminal."""

import os

import cv2

# FFmpeg's level is fixed at its first use in the process, be that reading or writing.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"

# certificates.py judges certificates in FFmpeg's place. Setting any option drops OpenCV's preference for TCP.
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
os.environ[_OPTIONS] = f"tls_verify;0|{os.environ.get(_OPTIONS) or 'rtsp_flags;prefer_tcp'}"

NO_FFMPEG = (
    "this build of OpenCV has no FFmpeg, so it plays no stream and writes no video: "
    'install another, as with pip install "opencv-python<4.13"'
)

_SILENT = 0


def open_capture(target: int | str, backend: int, settings: dict[int, int]) -> cv2.VideoCapture:
    """OpenCV and FFmpeg both log the address that they fail to open, password included."""
    # The function moved in OpenCV 4.13, and no release has it in both places.
    logging = getattr(cv2.utils, "logging", cv2)
    logging.setLogLevel(_SILENT)
    return cv2.VideoCapture(target, backend, [number for pair in settings.items() for number in pair])


def has_ffmpeg() -> bool:
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def codec(capture: cv2.VideoCapture) -> bytes:
    """The four-letter code of the video's compression, in lower case."""
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").lower()
