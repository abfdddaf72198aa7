"""What a browser sends of a large photo."""

import cv2
import numpy as np
import pytest

SEND = """async (input) => {
  const { madeSmaller } = await import("/static/js/photo_upload.js");
  const file = await madeSmaller(input.files[0]);
  const size = await createImageBitmap(file).then((photo) => [photo.width, photo.height], () => null);
  return [file.name, file === input.files[0], size];
}"""

FILE_INPUT = (
    "Object.assign(document.documentElement.appendChild(document.createElement('input')), {type: 'file'})"
)


@pytest.fixture(scope="module")
def large():
    grain = np.random.default_rng(0).integers(0, 70, (1000, 4000, 3), np.uint8)
    return cv2.imencode(".jpg", grain)[1].tobytes()


def jpeg(content):
    return {"name": "cards.jpg", "mimeType": "image/jpeg", "buffer": content}


def test_a_large_jpeg_is_made_smaller_and_a_broken_one_is_left_to_the_server(visit, large):
    chooser = visit().evaluate_handle(FILE_INPUT)
    chooser.set_input_files(jpeg(large))
    assert chooser.evaluate(SEND) == ["cards.jpg", False, [3000, 750]]
    chooser.set_input_files(jpeg(large[::-1]))
    assert chooser.evaluate(SEND) == ["cards.jpg", True, None]
