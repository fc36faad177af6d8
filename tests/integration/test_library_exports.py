"""The export check, on upstream's published libraries and on libraries that real linkers got wrong."""

import io
import subprocess

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils import exports
from ansible_collections.edgebuild.fleet.plugins.module_utils.elf import Elf
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.modules import library_exports
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from lab.cache import call
from support import speech
from support.tasks import run_task

PUBLISHED = {"deepspeech-0.9": "deepspeech@0.9.3", "stt-1.4": "stt@1.4.0"}
MODEL = """
namespace DeepSpeech { struct Model { Model(); ~Model(); int stt(int) const; }; }
DeepSpeech::Model::Model() {}
DeepSpeech::Model::~Model() {}
int DeepSpeech::Model::stt(int) const { return 0; }
"""
MEMBERS = ["DeepSpeech::Model::Model", "DeepSpeech::Model::~Model", "DeepSpeech::Model::stt"]


class Module:
    def __init__(self, path, symbols):
        self.params = {"path": str(path), "symbols": symbols}


def refusal(path, symbols):
    with pytest.raises(FleetError) as raised:
        library_exports.check(Module(path, symbols))
    return raised.value.as_result()


def published(recipe, platform):
    settings = recipe_for_host(recipe, {}.get)["speech"]
    return speech.published_library(PUBLISHED[recipe], platform, settings["library"]), settings["exports"]


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "model.cc").write_text(MODEL)
    (tmp_path / "other.cc").write_text("int DS_Version() { return 1; }")
    return lambda script: subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("recipe", PUBLISHED)
@pytest.mark.parametrize(("platform", "bits", "machine"), [("x64", 64, 62), ("arm", 32, 40), ("arm64", 64, 183)])
def test_a_published_library_exports_exactly_the_recipes_api(recipe, platform, bits, machine):
    path, wanted = published(recipe, f"linux-{platform}")
    assert library_exports.check(Module(path, wanted)) == {"changed": False, "missing": []}
    with path.open("rb") as stream:
        elf = Elf(stream, path.name)
        defined = {symbol.name for symbol in elf.dynamic_symbols() if symbol.defined and not symbol.local} - {""}
    assert (elf.bits, elf.machine) == (bits, machine)
    assert {name for name in defined if name.startswith(("DS_", "STT_"))} == set(wanted)
    by_binutils = call("nm", "-D", "-g", "--defined-only", "--format=just-symbols", "--without-symbol-versions", path)
    assert defined == set(by_binutils.split())


def test_another_versions_library_is_told_apart():
    path, _ = published("deepspeech-0.9", "linux-arm")
    result = refusal(path, ["DS_Version", "STT_Version", "malloc"])
    assert result["missing"] == ["STT_Version", "malloc"]
    assert "another version of the source" in result["remedy"]


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_in_the_archive_but_hidden_in_the_library(tmp_path, shell, linker):
    shell(f"""g++ -c -fPIC -fvisibility=hidden -ffunction-sections model.cc other.cc
              ar rcs libdeepspeech.a other.o model.o
              g++ -shared -fuse-ld={linker} -Wl,--gc-sections model.o -o libdeepspeech.so""")
    diagnosis = refusal(tmp_path / "libdeepspeech.so", MEMBERS)["diagnosis"]
    assert (diagnosis["kind"], diagnosis["memory"]) == ("undefined_symbol_link", False)
    assert diagnosis["evidence"] == [", ".join(MEMBERS) + ": compiled into libdeepspeech.a with hidden visibility"]
    assert "-fvisibility=hidden" in diagnosis["remedy"]


def test_each_symbol_gets_its_own_reason(tmp_path, shell):
    shell("""g++ -c -fPIC model.cc other.cc
             echo 'extern "C" void DS_Spare() {}' | g++ -c -x c++ - -o spare.o; ar rcs libspare.a spare.o
             echo '{ global: *3stt*; *Version*; local: *; };' > script
             g++ -shared -Wl,--version-script=script model.o other.o libspare.a -o lib.so""")
    result = refusal(tmp_path / "lib.so", [*MEMBERS, "DS_Version", "DS_Spare", "DS_New"])
    assert result["diagnosis"]["evidence"] == [
        "DeepSpeech::Model::Model, DeepSpeech::Model::~Model: inside lib.so, but made local by the link",
        "DS_Version: in lib.so under a C++ name",
        "DS_Spare: in libspare.a, but left out of the library by the link",
        "DS_New: not defined in lib.so or in the objects beside it",
    ]


@pytest.mark.parametrize("python", ["2.7", "3.6"])
def test_on_an_old_boards_python(tmp_path, shell, python):
    shell("""g++ -c -fPIC model.cc; g++ -c -fPIC -fvisibility=hidden other.cc; ar rcs lib.a other.o
             g++ -shared model.o other.o -o lib.so""")
    arguments = {"path": tmp_path / "lib.so", "symbols": [*MEMBERS, "_Z10DS_Versionv"]}
    result = run_task("library_exports", arguments, python=lab.conda_env(f"python={python}") / "bin/python")
    assert result["diagnosis"]["evidence"] == ["_Z10DS_Versionv: compiled into lib.a with hidden visibility"]


@pytest.mark.parametrize(
    ("length", "message"),
    [(0, "is not an ELF file"), (5, "is not an ELF file"), (30, "cut short"), (9000, "cut short")],
)
def test_a_file_that_a_power_cut_left(tmp_path, length, message):
    path, wanted = published("stt-1.4", "linux-arm")
    (tmp_path / "libstt.so").write_bytes(path.read_bytes()[:length])
    assert message in refusal(tmp_path / "libstt.so", wanted)["msg"]


def test_a_library_that_was_not_built(tmp_path):
    assert "among the build's targets" in refusal(tmp_path / "lib.so", ["a"])["msg"]


def test_an_object_is_no_library(tmp_path, shell):
    shell("g++ -c model.cc")
    with pytest.raises(FleetError, match="no section of dynamic symbols"):
        Elf(io.BytesIO((tmp_path / "model.o").read_bytes()), "model.o").dynamic_symbols()


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZN10DeepSpeech5ModelC1EPKciiS2_i", "DeepSpeech::Model::Model"),
        ("_ZN10DeepSpeech5Model19enableDecoderWithLMEPKcS2_S2_fff", "DeepSpeech::Model::enableDecoderWithLM"),
        ("_ZNK5Model4nameB5cxx11Ev", "Model::name"),
        ("_ZNSt6vectorIiE5clearEv", "_ZNSt6vectorIiE5clearEv"),
        ("_ZN99cut", "_ZN99cut"),
        ("DS_Version", "DS_Version"),
    ],
)
def test_source_names(symbol, name):
    assert exports.source_name(symbol) == name
