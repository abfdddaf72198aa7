"""Drawing triangles with Mesa's software OpenGL, into layers that are mixed afresh for each example."""

from dataclasses import dataclass

import moderngl
import numpy as np

from models.arrays import Floats, Picture

SIZE = 320

_VERTEX_SHADER = """
#version 330
uniform mat4 view;
in vec3 place; in vec3 normal; in vec3 colour; in vec3 pattern; in vec4 marks;
out vec3 at; out vec3 facing; out vec3 paint; out vec3 cloth; out vec4 marked;
void main() {
    gl_Position = view * vec4(place, 1);
    at = place; facing = normal; paint = colour; cloth = pattern; marked = marks;
}
"""

_FRAGMENT_SHADER = """
#version 330
uniform sampler2D sheet;
uniform vec3 lamp; uniform vec3 eye; uniform float ambient; uniform float gloss;
in vec3 at; in vec3 facing; in vec3 paint; in vec3 cloth; in vec4 marked;
layout(location = 0) out vec4 picture;
layout(location = 1) out vec4 labels;
void main() {
    vec3 to_lamp = normalize(lamp - at), to_eye = normalize(eye - at), outward = normalize(facing);
    float lit = ambient * (0.8 + 0.2 * outward.y) + (1 - ambient) * max(dot(outward, to_lamp), 0);
    float shine = gloss * pow(max(dot(outward, normalize(to_lamp + to_eye)), 0), 24);
    picture = vec4(paint * mix(vec3(1), texture(sheet, cloth.xy).rgb, cloth.z) * lit + shine, 1);
    labels = marked;
}
"""


@dataclass(frozen=True)
class Shape:
    """Triangles, with a value or one for each vertex in each of the other fields.

    `pattern` is a place on `sheet` and how strongly that shows. `marks` go to the layer of labels.
    """

    triangles: Floats
    places: Floats
    normals: Floats
    colours: Floats
    pattern: Floats
    marks: Floats
    sheet: Picture
    gloss: float = 0.0


class RoomRenderer:
    def __init__(self) -> None:
        self._gl = gl = moderngl.create_context(standalone=True, backend="egl")  # type: ignore[arg-type]
        self._program = gl.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER)
        self._layers = [gl.texture((SIZE, SIZE), 4) for _ in range(2)]
        self._with_depth = gl.framebuffer(self._layers, gl.depth_renderbuffer((SIZE, SIZE)))
        self._colours_only = gl.framebuffer(self._layers)
        gl.enable(moderngl.DEPTH_TEST)

    def begin(self, lamp: Floats, eye: Floats, ambient: float) -> None:
        """Start a scene, with nothing in it yet to hide what is drawn."""
        self._with_depth.clear()
        for name, value in (("lamp", tuple(lamp)), ("eye", tuple(eye)), ("ambient", ambient)):
            self._program[name] = value

    def draw(self, shapes: list[Shape], view: Floats, *, on_top: bool = False) -> tuple[Picture, Picture]:
        """Return the picture and the labels of these shapes, less what earlier ones hide of them."""
        self._colours_only.clear()
        (self._colours_only if on_top else self._with_depth).use()
        self._program["view"] = tuple(view.T.flatten())
        for shape in shapes:
            self._draw(shape)
        picture, labels = (
            np.frombuffer(layer.read(), np.uint8).reshape(SIZE, SIZE, 4) for layer in self._layers
        )
        return picture, labels

    def _draw(self, shape: Shape) -> None:
        columns = shape.places, shape.normals, shape.colours, shape.pattern, shape.marks
        rows = np.hstack([np.broadcast_to(c, (len(shape.places), c.shape[-1])) for c in columns], dtype="f4")
        sheet = self._gl.texture(shape.sheet.shape[1::-1], 3, shape.sheet.tobytes())
        vertices, order = (
            self._gl.buffer(rows.tobytes()),
            self._gl.buffer(shape.triangles.astype("i4").tobytes()),
        )
        layout = (vertices, "3f 3f 3f 3f 4f", "place", "normal", "colour", "pattern", "marks")
        array = self._gl.vertex_array(self._program, [layout], order)
        self._program["gloss"] = shape.gloss
        sheet.use()
        array.render()
        for made in (array, vertices, order, sheet):
            made.release()
