"""Creates graphics pipelines in Vulkan 1.0. Structs are written as formats of the module `struct`."""

import ctypes as c
import struct
from typing import Any, Callable

from driver_input import Program, Stage

# Each is its VkStructureType, and its members after sType, pNext and flags.
INSTANCE, QUEUE, DEVICE, MODULE = (1, "PIPIP"), (2, "IIP"), (3, "IPIPIPP"), (16, "NP")
STAGE, VERTEX_INPUT, ASSEMBLY, VIEWPORT = (18, "IPPP"), (19, "IPIP"), (20, "II"), (22, "IPIP")
RASTER, SAMPLES, DEPTH, BLEND = (23, "6I4f"), (24, "IIfPII"), (25, "19I2f"), (26, "IIIP4f")
PIPELINE, LAYOUT, SET_LAYOUT, RENDER_PASS = (28, "I12PIPi"), (30, "IPIP"), (32, "IP"), (38, "IPIPIP")
RGBA8, RGBA32F, DEPTH16, GENERAL = 37, 109, 124, 1
STAGE_BITS, DESCRIPTORS, SETS, CPU = (1, 16), {"block": 6, "texture": 1}, 4, 4
TRIANGLES, LESS_OR_EQUAL, SIZE = 3, 3, 64


class Driver:
    """The first GPU, or else the first device."""

    def __init__(self) -> None:
        self.vulkan = c.CDLL("libvulkan.so.1")
        self.kept: list[Any] = []
        self.modules: dict[bytes, int] = {}
        instance = self.create("Instance", None, self.info(INSTANCE, 0, 0, 0, 0, 0))
        devices, count = (c.c_void_p * 16)(), c.c_uint(16)
        self.vulkan.vkEnumeratePhysicalDevices(c.c_void_p(instance), c.byref(count), devices)
        physical = min(devices[: count.value], key=lambda device: self.describe(device)[0])
        self.name = self.describe(physical)[1]
        queue = self.info(QUEUE, 0, 1, self.array("f", [[1]]))
        self.device = self.create("Device", physical, self.info(DEVICE, 1, queue, 0, 0, 0, 0, 0))

    def describe(self, device: Any) -> tuple[bool, str]:
        """Whether it is no GPU, and its name."""
        properties = c.create_string_buffer(1024)
        self.vulkan.vkGetPhysicalDeviceProperties(c.c_void_p(device), properties)
        kind, name = struct.unpack_from("I256s", properties.raw, 16)
        return kind == CPU, name.split(b"\0")[0].decode()

    def keep(self, data: bytes) -> int:
        self.kept.append(c.create_string_buffer(data, len(data) + 8))
        return c.addressof(self.kept[-1])

    def array(self, form: str, rows: list[Any]) -> int:
        return self.keep(b"".join(struct.pack(form, *row) for row in rows))

    def info(self, kind: tuple[int, str], *members: float) -> int:
        return self.array("IPI" + kind[1], [[kind[0], 0, 0, *members]])

    def create(self, what: str, owner: Any, info: int, *before: Any) -> int:
        handle, first = c.c_uint64(), [c.c_void_p(owner)] if owner else []
        if result := getattr(self.vulkan, f"vkCreate{what}")(*first, *before, c.c_void_p(info), None, c.byref(handle)):
            raise SystemExit(f"vkCreate{what} gave {result}")
        return handle.value

    def layout(self, program: Program) -> int:
        sets = []
        for number in range(SETS):
            rows = [[binding, DESCRIPTORS[kind], 1, sum(STAGE_BITS), 0] for (owner, binding), kind in program.resources.items() if owner == number]
            sets.append([self.create("DescriptorSetLayout", self.device, self.info(SET_LAYOUT, len(rows), self.array("4IP", rows)))])
        return self.create("PipelineLayout", self.device, self.info(LAYOUT, SETS, self.array("P", sets), 0, 0))

    def render_pass(self, colours: int) -> int:
        attachments = [[0, form, 1, 0, 0, 0, 0, GENERAL, GENERAL] for form in [RGBA8] * colours + [DEPTH16]]
        uses = [[index, GENERAL] for index in range(colours + 1)]
        subpass = self.array("IIIPIPPPIP", [[0, 0, 0, 0, colours, self.array("II", uses), 0, self.array("II", uses[-1:]), 0, 0]])
        return self.create("RenderPass", self.device, self.info(RENDER_PASS, colours + 1, self.array("9I", attachments), 1, subpass, 0, 0))

    def fixed_state(self, program: Program, colours: int) -> list[int]:
        """From pVertexInputState to pDynamicState."""
        attributes = [[location, 0, RGBA32F, 16 * index] for index, location in enumerate(program.attributes)]
        return [
            self.info(VERTEX_INPUT, 1, self.array("3I", [[0, 256, 0]]), len(attributes), self.array("4I", attributes)),
            self.info(ASSEMBLY, TRIANGLES, 0),
            0,
            self.info(VIEWPORT, 1, self.array("6f", [[0, 0, SIZE, SIZE, 0, 1]]), 1, self.array("4I", [[0, 0, SIZE, SIZE]])),
            self.info(RASTER, *[0] * 9, 1),
            self.info(SAMPLES, 1, *[0] * 5),
            self.info(DEPTH, 1, 1, LESS_OR_EQUAL, *[0] * 18),
            self.info(BLEND, 0, 0, colours, self.array("8I", [[*[0] * 7, 15]] * colours), 0, 0, 0, 0),
            0,
        ]

    def constants(self, stage: Stage) -> int:
        count = len(stage.constants)
        entries, values = self.array("IIN", [[n, 4 * n, 4] for n in range(count)]), self.array("I", [[on] for on in stage.constants])
        return self.array("IPNP", [[count, entries, 4 * count, values]]) if count else 0

    def module(self, code: bytes) -> int:
        if code not in self.modules:
            self.modules[code] = self.create("ShaderModule", self.device, self.info(MODULE, len(code), self.keep(code)))
        return self.modules[code]

    def prepare(self, program: Program) -> Callable[[], None]:
        colours = max(program.targets, default=-1) + 1
        rest = [*self.fixed_state(program, colours), self.layout(program), self.render_pass(colours), 0, 0, -1]
        stages = [(bit, stage.path.read_bytes(), self.constants(stage)) for bit, stage in zip(STAGE_BITS, program.stages)]

        def create() -> None:
            rows = [[STAGE[0], 0, 0, bit, self.module(code), self.keep(b"main"), constants] for bit, code, constants in stages]
            info = self.info(PIPELINE, len(rows), self.array("IPI" + STAGE[1], rows), *rest)
            self.create("GraphicsPipelines", self.device, info, c.c_uint64(0), 1)

        return create
