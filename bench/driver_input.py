"""A variant, as a driver is given it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Stage:
    path: Path
    constants: list[bool]  # by id


@dataclass
class Program:
    stages: list[Stage]  # vertex, fragment
    resources: dict[tuple[int, int], str]  # by Vulkan's set and binding: "block" or "texture"
    attributes: list[int]
    targets: list[int]
