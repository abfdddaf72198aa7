"""What the benchmarks measure on when they are given no film: the demo's first hand, rendered on the spot."""

import json
import subprocess

from vision.simulation.demo import DEMO_DEALER, DEMO_PLAYERS, demo_match, write_demo_video


def demo_truth():
    """In the form of a film's JSON file."""
    outcome = demo_match().hands[0].hand.outcome
    hands = [{"winner": DEMO_PLAYERS[outcome.winner], "points": outcome.points}]
    return {"players": DEMO_PLAYERS, "dealer": DEMO_DEALER, "hands": hands}


def rendered_film(folder):
    """An H.264 film, with its truth beside it."""
    write_demo_video(folder / "drawn.mp4", hands=1)
    (folder / "demo.json").write_text(json.dumps(demo_truth()))
    return converted(folder / "drawn.mp4", folder / "demo.mp4")


def converted(film, target, *options):
    """A copy in H.264, made with these options of `ffmpeg`."""
    encoder = "-c:v", "libx264", "-preset", "veryfast", "-threads", "1"
    subprocess.run(["ffmpeg", "-v", "error", "-i", film, *options, *encoder, target], check=True)
    return target
