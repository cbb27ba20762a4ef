"""Reads Khronos' registry and EGL headers into the calls that the driver offers.

Everything that the registry does not say, such as which pointer is an offset, is decided here.
"""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

VERSIONS = ["ES_VERSION_2_0", "ES_VERSION_3_0"]
VERSION = 3.0

# The extensions that have functions. Each of those is an alias of its name without the suffix.
EXTENSIONS = """
    ANGLE_instanced_arrays EXT_discard_framebuffer EXT_draw_buffers EXT_draw_instanced
    EXT_instanced_arrays EXT_map_buffer_range EXT_occlusion_query_boolean EXT_robustness
    EXT_texture_storage KHR_debug KHR_robustness NV_framebuffer_blit NV_read_buffer
    OES_get_program_binary OES_mapbuffer OES_vertex_array_object
""".split()

# The extensions that add none.
ENUM_EXTENSIONS = """
    EXT_color_buffer_half_float EXT_sRGB EXT_texture_filter_anisotropic EXT_texture_format_BGRA8888
    OES_compressed_ETC1_RGB8_texture OES_texture_half_float
    EXT_blend_minmax EXT_color_buffer_float EXT_float_blend EXT_frag_depth EXT_read_format_bgra
    EXT_shader_texture_lod EXT_shadow_samplers EXT_texture_rg EXT_unpack_subimage
    KHR_robust_buffer_access_behavior NV_pack_subimage OES_depth24 OES_depth_texture
    OES_depth_texture_cube_map OES_element_index_uint OES_fbo_render_mipmap OES_packed_depth_stencil
    OES_rgb8_rgba8 OES_standard_derivatives OES_surfaceless_context OES_texture_float
    OES_texture_float_linear OES_texture_half_float_linear OES_texture_npot OES_vertex_half_float
""".split()

# Those of them that gl.xml leaves out, with their enumerants.
UNLISTED = {
    "EXT_frag_depth": [],
    "NV_pack_subimage": ["GL_PACK_ROW_LENGTH", "GL_PACK_SKIP_PIXELS", "GL_PACK_SKIP_ROWS"],
    "OES_depth_texture_cube_map": [],
}

EGL_EXTENSION_FUNCTIONS = """
    eglClientWaitSyncKHR eglCreatePlatformPixmapSurfaceEXT eglCreatePlatformWindowSurfaceEXT
    eglCreateSyncKHR eglDestroySyncKHR eglGetPlatformDisplayEXT eglGetSyncAttribKHR
    eglQueryDeviceAttribEXT eglQueryDeviceStringEXT eglQueryDevicesEXT eglQueryDisplayAttribEXT
    eglWaitSyncKHR
""".split()

EGL_PROTOTYPE = re.compile(r"EGLAPI (.+?) ?EGLAPIENTRY (\w+) \((.*)\);")

RENAMED = {"glDiscardFramebuffer": "glInvalidateFramebuffer"}
DESKTOP_ONLY = re.compile(r"glTexStorage1D|glTextureStorage")
SUFFIX = re.compile(r"(ANGLE|EXT|KHR|NV|OES)$")

# Which calls have each flag of fakegl_call_flag.
FLAGS = {
    "DRAWS": r"Draw(Arrays|Elements|RangeElements)",
    "CLEARS": r"Clear$|ClearBuffer",
    "DELETES": r"Delete",
    "TESTS_NAME": r"Is(?!Enabled)",
    "SETS_STATE": r"ActiveTexture|Bind(?!AttribLocation)|Blend|Clear(Color|Depthf|Stencil)"
    r"|ColorMask|CullFace|Depth|Disable|DrawBuffers|Enable|FrontFace|Hint|LineWidth|PixelStore"
    r"|PolygonOffset|ReadBuffer|SampleCoverage|SamplerParameter|Scissor|Stencil|TexParameter"
    r"|Uniform|UseProgram|VertexAttrib|Viewport",
    "SURVIVES_LOSS": r"GetError|GetGraphicsResetStatus",
}

SCALARS = {
    "GLbitfield": "BITFIELD",
    "GLboolean": "BOOLEAN",
    "GLchar": "BYTE",
    "GLDEBUGPROCKHR": "PROCEDURE",
    "GLenum": "ENUM",
    "GLfloat": "FLOAT",
    "GLint": "INT",
    "GLint64": "INT64",
    "GLintptr": "INT64",
    "GLsizei": "INT",
    "GLsizeiptr": "INT64",
    "GLsync": "SYNC",
    "GLubyte": "BYTE",
    "GLuint": "UINT",
    "GLuint64": "INT64",
    "void": "BYTE",
}

# Scalars that mean more than their C type says, by "function.parameter".
MEANINGS = {
    r"gl(Draw\w+\.mode|BeginTransformFeedback\.)": "PRIMITIVE",
    r"gl(BlendFunc\w*\.|StencilOp\w*\.\w*(fail|pass))": "FACTOR",
    r"gl(TexImage.D\.internalformat|(Tex|Sampler)Parameteri\.param)": "INT_OR_ENUM",
    r"gl(Uniform\w+\.location|Getn?Uniform\w+\.location|GetUniformLocation\.result)": "LOCATION",
    r"gl(\w+\.uniformBlockIndex|GetUniformBlockIndex\.result)": "BLOCK_INDEX",
    r"glObjectPtrLabel\.ptr|glGetObjectPtrLabel\.ptr": "SYNC",
}

# Pointers whose extent the registry does not give: shape, counting parameter, elements per count.
POINTERS = {
    r"gl(Get)?ObjectPtrLabel\.ptr": ("VALUE", None, 0),
    r"glVertexAttribI?Pointer\.pointer": ("ATTRIBUTE", None, 0),
    r"glDraw\w+\.indices": ("INDICES", None, 0),
    r"glTex(Sub)?Image.D\.pixels": ("PIXELS", None, 0),
    r"glCompressedTex\w+\.data": ("COMPRESSED", "imageSize", 1),
    r"glReadn?Pixels\.(pixels|data)": ("READBACK", None, 0),
    r"glGen\w+\.": ("NEW_NAMES", 0, 1),
    r"glShaderSource\.string": ("STRINGS", "count", 1),
    r"glShaderSource\.length|glDebugMessageCallback\.": ("UNUSED", None, 0),
    r"glTransformFeedbackVaryings\.varyings": ("STRINGS", "count", 1),
    r"glGetUniformIndices\.uniformNames": ("STRINGS", "uniformCount", 1),
    r"gl(Tex|Sampler)Parameter.v\.": ("ARRAY", None, 1),
    r"glClearBuffer\w+v\.": ("CLEAR_VALUE", None, 4),
    r"glDebugMessageControl\.ids": ("ARRAY", "count", 1),
}

# The names that the registry leaves unclassified.
OBJECTS = {
    r"glCreateProgram\.result": "PROGRAM",
    r"glCreateShader\.result": "SHADER",
    r"glFenceSync\.result|gl(Get)?ObjectPtrLabel\.ptr": "SYNC",
}


@dataclass
class Parameter:
    """An argument or a result, in the terms of fakegl_parameter."""

    name: str
    c_type: str
    scalar: str = "NONE"
    shape: str = "VALUE"
    object: str = "NONE"
    counter: int = -1
    factor: int = 0

    @property
    def declaration(self):
        return declare(self.c_type, self.name)


@dataclass
class Function:
    """A GL or EGL function under its plain name, with the names that programs call it by."""

    name: str
    result: Parameter
    parameters: list
    aliases: list = field(default_factory=list)

    @property
    def snake_name(self):
        """glTexImage2D gives gl_tex_image2d, and eglCreateSyncKHR egl_create_sync_khr."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()

    @property
    def flags(self):
        return [flag for flag, pattern in FLAGS.items() if re.match(pattern, self.name[2:])]

    @property
    def returns(self):
        return self.result.c_type != "void"


@dataclass
class Feature:
    """A version or an extension, with the functions and the values of enumerants that it brings."""

    name: str
    functions: list[Function]
    values: list[int]


def declare(c_type, name):
    return c_type + name if c_type.endswith("*") else f"{c_type} {name}"


def look_up(table, key, default=None):
    return next((value for pattern, value in table.items() if re.match(pattern, key)), default)


def pointer_extent(key, element, c_type, sizes):
    """Returns the shape, counting parameter and factor of a pointer argument."""
    if known := look_up(POINTERS, key):
        return known
    if not c_type.startswith("const"):
        counter = element.get("len", "").removeprefix("COMPSIZE(").rstrip(")")
        return "OUTPUT", next((n for n in re.split(r"\W", counter)[:1] if n in sizes), None), 0
    if "GLchar" in c_type:
        return "STRING", "length" if "length" in sizes else None, 1
    length = element.get("len")
    if length.isdigit():
        return "ARRAY", None, int(length)
    counter, _, factor = length.partition("*")
    return "ARRAY", counter, int(factor or 1)


def read_parameter(function, element, siblings):
    names = [sibling.findtext("name") for sibling in siblings]
    sizes = [name for name in names if re.search(r"[cC]ount$|^bufSize$|^length$", name)]
    is_result = element.tag == "proto"
    c_type = "".join(element.itertext()).removesuffix(element.findtext("name")).strip()
    parameter = Parameter("result" if is_result else element.findtext("name"), c_type)
    key = f"{function}.{parameter.name}"
    if c_type == "void":
        return parameter
    parameter.scalar = look_up(MEANINGS, key, SCALARS[element.findtext("ptype", "void")])
    parameter.object = look_up(OBJECTS, key, element.get("class", "none").upper().replace(" ", "_"))
    if parameter.scalar == "PROCEDURE" or (is_result and "*" in c_type):
        parameter.shape = "UNUSED"
    elif "*" in c_type:
        parameter.shape, counter, parameter.factor = pointer_extent(key, element, c_type, sizes)
        if counter is not None:
            parameter.counter = names.index(counter) if isinstance(counter, str) else counter
    return parameter


def read_function(name, command):
    elements = command.findall("param")
    parameters = [read_parameter(name, element, elements) for element in elements]
    return Function(name, read_parameter(name, command.find("proto"), elements), parameters)


def required_by(part: ElementTree.Element, tag: str) -> list[str]:
    """The names of the commands or enums of one version or extension."""
    groups = [group for group in part.findall("require") if group.get("api", "gles2") == "gles2"]
    return [item.attrib["name"] for group in groups for item in group.findall(tag)]


class Registry:
    """The OpenGL ES part of gl.xml."""

    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()
        self.commands = {c.findtext("proto/name"): c for c in self.root.findall("commands/command")}
        enums = self.root.findall("enums/enum")
        self.values = {e.get("name"): int(e.get("value"), 0) for e in enums}
        extensions = self.root.find("extensions")
        for name, members in UNLISTED.items():
            part = ElementTree.SubElement(extensions, "extension", name=f"GL_{name}")
            group = ElementTree.SubElement(part, "require")
            group.extend([ElementTree.Element("enum", name=member) for member in members])

    def required(self, tag, oldest=0.0, newest=VERSION, extensions=()):
        """The names of the commands or enums of some versions, then of some extensions."""
        parts = [
            feature
            for feature in self.root.findall("feature[@api='gles2']")
            if oldest < float(feature.get("number")) <= newest
        ]
        parts += [self.root.find(f"extensions/extension[@name='GL_{e}']") for e in extensions]
        return list(dict.fromkeys(name for part in parts for name in required_by(part, tag)))

    def features(self, functions: list[Function]) -> list[Feature]:
        """The versions and extensions that a profile can offer."""
        by_alias = {alias: function for function in functions for alias in function.aliases}
        features = []
        for name in VERSIONS + sorted(EXTENSIONS + ENUM_EXTENSIONS):
            path = "feature" if name in VERSIONS else "extensions/extension"
            part = self.root.find(f"{path}[@name='GL_{name}']")
            calls = [by_alias[alias] for alias in required_by(part, "command") if alias in by_alias]
            values = {self.values[enum] for enum in required_by(part, "enum")}
            features.append(Feature(name, calls, sorted(v for v in values if 0 <= v <= 0xFFFF)))
        return features

    def functions(self):
        """The driver's functions. The first alias of each is the one to ask another driver for."""
        functions = {}
        for alias in self.required("command", extensions=EXTENSIONS):
            if DESKTOP_ONLY.match(alias):
                continue
            name = SUFFIX.sub("", alias)
            name = RENAMED.get(name, name)
            if name not in functions:
                functions[name] = read_function(name, self.commands[alias])
            functions[name].aliases.append(alias)
        for name in self.later_functions():
            if name in functions:
                functions[name].aliases.append(name)
        return sorted(functions.values(), key=lambda function: function.name)

    def later_functions(self):
        """The names that ES 3.1 and 3.2 add, which a program may be linked against."""
        return self.required("command", oldest=VERSION, newest=3.2)

    def desktop_functions(self):
        """The names that a program may be linked against in libGL."""
        commands = self.root.findall("feature[@api='gl']/require/command")
        return sorted({command.get("name") for command in commands})

    def enums(self):
        """One name for each value: the first that a version or an extension gives it."""
        values = self.values
        names = {}
        for name in self.required("enum", extensions=EXTENSIONS + ENUM_EXTENSIONS):
            if not re.search(r"_BIT(_[A-Z]{3})?$", name) and 0x100 <= values[name] <= 0xFFFF:
                names.setdefault(values[name], re.sub(r"_KHR$", "", name))
        return sorted(names.items())


def glx_functions(path):
    """The names of GLX and its extensions."""
    commands = ElementTree.parse(path).getroot().findall("commands/command")
    return [command.findtext("proto/name") for command in commands]


def egl_functions(include_folder):
    """EGL 1.5 and our extensions to it. Debian has no egl.xml, so they come from the headers."""
    functions = []
    for header in ("egl.h", "eglext.h"):
        text = (include_folder / header).read_text()
        for result, name, declarations in EGL_PROTOTYPE.findall(text):
            if header == "egl.h" or name in EGL_EXTENSION_FUNCTIONS:
                pairs = re.findall(r"\s*([^,]+?[ *])(\w+)(?:,|$)", declarations)
                parameters = [Parameter(word, c_type.strip()) for c_type, word in pairs]
                functions.append(Function(name, Parameter("result", result), parameters, [name]))
    return functions
