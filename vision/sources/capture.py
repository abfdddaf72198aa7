"""Opening an OpenCV capture without letting it write to the terminal."""

import os

import cv2

# FFmpeg's level is fixed at its first use in the process, be that reading or writing.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"


def open_capture(target: int | str, backend: int, settings: dict[int, int]) -> cv2.VideoCapture:
    """OpenCV and FFmpeg both log the address that they fail to open, password included."""
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(target, backend, [number for pair in settings.items() for number in pair])


def codec(capture: cv2.VideoCapture) -> bytes:
    """The four-letter code of the video's compression, in lower case."""
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little").lower()
