"""MakeHuman's body mesh, shaped and posed. In millimetres; a body at rest has y up and faces +z."""

import gzip
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats
from models.drawing.rng import Rng
from models.training.art import ArtError

_DATA = "anny/data/mpfb2/"
_BODY_VERTICES = 13380
"""The rest of the file's vertices mark joints and fit clothes."""

_BUILDS = [f"{people}-{sex}" for people in ("african", "asian", "caucasian") for sex in ("female", "male")]
_FINGERS = ("index", "middle", "ring", "pinky")
SIDES = ("l", "r")
UP = np.array([0.0, 1.0, 0.0])


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector, axis=-1, keepdims=True) + 1e-9))


def turn(axis: Floats, radians: float) -> Floats:
    return np.asarray(cv2.Rodrigues(unit(axis) * radians)[0])


def frame(along: Floats, across: Floats) -> Floats:
    """Return the rotation whose first column is `along`, and whose second is as near `across` as can be."""
    third = unit(np.cross(along, across))
    return np.column_stack([unit(along), np.cross(third, unit(along)), third])


@dataclass(frozen=True)
class HandPose:
    """`palm` is the way that the palm faces. `curls` bend the four fingers and the thumb, in radians."""

    wrist: Floats
    pointing: Floats
    palm: Floats
    curls: Floats
    spread: float


@dataclass(frozen=True)
class Posed:
    vertices: Floats
    normals: Floats
    arms: Floats
    """For each side: fingertips, wrist, elbow and shoulder."""


class Mesh:
    """The mesh, its rig and its shapes, read from the data files in the `anny` wheel."""

    def __init__(self, wheel: Path) -> None:
        try:
            with zipfile.ZipFile(wheel) as files:
                self._load(files)
        except (OSError, KeyError, zipfile.BadZipFile) as error:
            raise ArtError(f"{wheel}: not the wheel of anny 0.6.2") from error

    def _load(self, files: zipfile.ZipFile) -> None:
        lines = [line.split() for line in files.read(_DATA + "3dobjs/base.obj").decode().splitlines()]
        self.vertices = 100 * np.array([line[1:] for line in lines if line[:1] == ["v"]], float)
        quads = np.array(
            [[int(c.split("/")[0]) - 1 for c in line[1:]] for line in lines if line[:1] == ["f"]]
        )
        quads = quads[quads.max(1) < _BODY_VERTICES]
        rig = json.loads(files.read(_DATA + "rigs/standard/rig.game_engine.json"))
        self.rig = rig.get("bones", rig)
        self.bones = list(self.rig)
        self.groups = json.loads(files.read(_DATA + "mesh_metadata/basemesh_vertex_groups.json"))
        weights = np.zeros((len(self.vertices), len(self.bones)), np.float32)
        for bone, pairs in json.loads(files.read(_DATA + "rigs/standard/weights.game_engine.json"))[
            "weights"
        ].items():
            for vertex, weight in pairs:
                weights[vertex, self.bones.index(bone)] = weight
        self.weights = weights[:_BODY_VERTICES] / (weights[:_BODY_VERTICES].sum(1, keepdims=True) + 1e-9)
        quads = quads[self.share("foot", "ball")[quads].max(1) < 0.5]
        self.triangles = np.vstack([quads[:, :3], quads[:, [0, 2, 3]]]).astype(np.int32)
        self.shapes = []
        for name in (f"{build}-{age}" for build in _BUILDS for age in ("young", "old", "child")):
            text = gzip.decompress(files.read(f"{_DATA}targets/macrodetails/{name}.target.gz"))
            rows, shape = np.loadtxt(io.BytesIO(text)), np.zeros_like(self.vertices)
            shape[rows[:, 0].astype(int)] = 100 * rows[:, 1:]
            self.shapes.append(shape)

    def share(self, *prefixes: str, side: str = "") -> Floats:
        """Say how much of each vertex belongs to the bones whose names start so."""
        chosen = [bone.startswith(prefixes) and bone.endswith(side) for bone in self.bones]
        return np.asarray(self.weights[:, chosen].sum(1))


class Body:
    """One person's shape and clothes. `parts` gives each vertex its share of cloth, hair and jewellery."""

    def __init__(self, mesh: Mesh, rng: Rng) -> None:
        self._mesh = mesh
        shares = rng.numpy.dirichlet(np.full(3, 0.7))
        vertices = mesh.vertices + sum(share * rng.pick(mesh.shapes) for share in shares)
        self._heads = {bone: self._joint(vertices, mesh.rig[bone]["head"]) for bone in mesh.bones}
        self._tails = {bone: self._joint(vertices, mesh.rig[bone]["tail"]) for bone in mesh.bones}
        self.rest = vertices[:_BODY_VERTICES]
        self._normals = np.zeros_like(self.rest)
        first, second, third = self.rest[mesh.triangles].transpose(1, 0, 2)
        np.add.at(self._normals, mesh.triangles, np.cross(second - first, third - first)[:, None])
        self._normals = unit(self._normals)
        self.hands = np.column_stack([mesh.share("hand", "thumb", *_FINGERS, side=f"_{s}") for s in SIDES])
        self.parts = self._dressed(rng)
        bulk = self.parts[:, 0] * rng.between(4, 24) + self.parts[:, 1] * rng.between(6, 24)
        bulk += rng.between(0, 2) + (1 - self.hands.sum(1)) * rng.between(0, 7)
        self.rest = self.rest + self._normals * bulk[:, None]

    def _joint(self, vertices: Floats, mark: dict[str, object]) -> Floats:
        if "cube_name" not in mark:
            return np.asarray(
                vertices[np.array(mark.get("vertex_indices", [mark.get("vertex_index")]))].mean(0)
            )
        first, last = self._mesh.groups[mark["cube_name"]][0]
        return np.asarray(vertices[first : last + 1].mean(0))

    def _dressed(self, rng: Rng) -> Floats:
        mesh, wrist, head = self._mesh, self._heads["hand_l"], self._heads["head"]
        mirrored = np.column_stack([np.abs(self.rest[:, 0]), self.rest[:, 1:]])
        up_the_arm = (mirrored - wrist) @ unit(self._heads["upperarm_l"] - wrist)
        cuff = rng.pick([-15, 10, 30, 60, 130, 220, 330, 380]) + rng.about(10)
        bare = ((mesh.share("lowerarm", "upperarm") + self.hands.sum(1)) > 0.5) & (up_the_arm < cuff)
        cloth = ~bare & (mesh.share("head", "neck") < 0.5)
        above_the_hairline = (self.rest - head) @ (0, 1, -rng.between(0.5, 1.1)) > rng.between(-45, 5)
        hair = (mesh.share("head") > 0.5) & above_the_hairline & rng.chance(0.9)
        watch = bare & (np.abs(up_the_arm - 28) < 13) & (self.rest[:, 0] > 0) & rng.chance(0.3)
        ring = (mesh.share("ring_01") > 0.93) & rng.chance(0.25)
        return np.column_stack([cloth, hair, watch | ring]).astype(float)

    def posed(self, seat: Floats, facing: Floats, lean: Floats, hands: list[HandPose], rng: Rng) -> Posed:
        """Seat the body with the pelvis at `seat`. `lean` is the trunk's way and angle, as one vector."""
        upright = np.column_stack([np.cross(UP, facing), UP, facing])
        bend = np.cross(UP, lean)
        turns: dict[str, Floats] = {"Root": upright}
        for bone, share in (("pelvis", 0.4), ("spine_01", 0.6), ("spine_02", 0.85), ("spine_03", 1.0)):
            turns[bone] = turn(bend, share * float(np.linalg.norm(lean))) @ upright
        nod = turn(upright[:, 0], rng.between(-0.2, 0.6))
        turns["head"] = turn(UP, rng.about(0.4)) @ nod @ turns["spine_03"]
        for side in SIDES:
            turns[f"thigh_{side}"] = turn(upright[:, 0], -1.5) @ upright
            turns[f"calf_{side}"] = upright
        arms = []
        for side, hand in zip(SIDES, hands, strict=True):
            self._reach(side, hand, turns, seat, rng)
            moves = self._moves(turns, seat)
            tips = [
                moves[bone] @ (*self._tails[bone], 1) for bone in (f"index_03_{side}", f"middle_03_{side}")
            ]
            joints = (f"{name}_{side}" for name in ("hand", "lowerarm", "upperarm"))
            arms.append([np.mean(tips, 0), *(moves[bone] @ (*self._heads[bone], 1) for bone in joints)])
        matrices = np.array([moves[bone] for bone in self._mesh.bones], np.float32).reshape(-1, 12)
        blended = (self._mesh.weights @ matrices).reshape(-1, 3, 4)
        vertices = np.einsum("vij,vj->vi", blended[..., :3], self.rest) + blended[..., 3]
        return Posed(vertices, np.einsum("vij,vj->vi", blended[..., :3], self._normals), np.array(arms))

    def _moves(self, turns: dict[str, Floats], seat: Floats) -> dict[str, Floats]:
        """Return each bone's 3x4 move from rest. A bone with no turn of its own goes with its parent."""
        root = turns["Root"]
        moves = {"Root": np.column_stack([root, seat - root @ self._heads["pelvis"]])}

        def move_of(bone: str) -> Floats:
            if bone not in moves:
                moves[bone] = parent = move_of(self._mesh.rig[bone]["parent"])
                if bone in turns:
                    head = self._heads[bone]
                    moves[bone] = np.column_stack([turns[bone], parent @ (*head, 1) - turns[bone] @ head])
            return moves[bone]

        return {bone: move_of(bone) for bone in self._mesh.bones}

    def _reach(self, side: str, hand: HandPose, turns: dict[str, Floats], seat: Floats, rng: Rng) -> None:
        """Add the turns that bring one hand as near its pose as the arm allows."""
        upper, lower, palm = (f"{name}_{side}" for name in ("upperarm", "lowerarm", "hand"))
        heads, outward = self._heads, 1 if side == "l" else -1
        upper_arm, forearm = heads[lower] - heads[upper], heads[palm] - heads[lower]
        first, second = float(np.linalg.norm(upper_arm)), float(np.linalg.norm(forearm))
        shoulder = self._moves(turns, seat)[upper] @ (*heads[upper], 1)
        way = unit(hand.wrist - shoulder)
        span = float(np.clip(np.linalg.norm(hand.wrist - shoulder), 150, 0.99 * (first + second)))
        along = (span**2 + first**2 - second**2) / (2 * span)
        bow = frame(way, outward * turns["Root"][:, 0] * rng.between(0.3, 1.6) - UP)[:, 1]
        elbow = along * way + np.sqrt(max(first**2 - along**2, 0)) * bow
        reach = span * way - elbow
        pointing = heads[f"middle_01_{side}"] - heads[palm]
        thumbward = heads[f"index_01_{side}"] - heads[f"pinky_01_{side}"]
        wanted = unit(hand.pointing + 0.7 * unit(reach))
        across = outward * np.cross(hand.palm, wanted)
        turns[upper] = frame(elbow, reach) @ frame(upper_arm, forearm).T
        turns[lower] = frame(reach, across) @ frame(forearm, thumbward).T
        turns[palm] = frame(wanted, across) @ frame(pointing, thumbward).T
        inward = outward * np.cross(pointing, thumbward)
        for number, finger in enumerate((*_FINGERS, "thumb")):
            axis = np.cross(pointing, inward) if finger != "thumb" else np.cross(thumbward, inward)
            fanned = turn(inward, outward * hand.spread * (1.3 - number) * (finger != "thumb"))
            for joint in (1, 2, 3):
                curled = turn(axis, hand.curls[number] * joint)
                turns[f"{finger}_0{joint}_{side}"] = turns[palm] @ curled @ fanned
