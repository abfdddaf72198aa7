"""Where frames come from: a camera, a stream, a video file or a browser. Private."""

from vision.sources.cameras import CameraPreview, list_cameras
from vision.sources.feed import PushedSource
from vision.sources.opening import open_source
from vision.sources.source import Source, SourceError
from vision.sources.video import video_frames, video_seconds

__all__ = [
    "CameraPreview",
    "PushedSource",
    "Source",
    "SourceError",
    "list_cameras",
    "open_source",
    "video_frames",
    "video_seconds",
]
