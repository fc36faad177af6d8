"""What deepspeech-0.9 installs, and the same tree with its API hidden."""

import lab
from support import speech

CURRENT = "/home/builder/.local/opt/deepspeech-0.9/current"
WORK = "/home/builder/edgebuild/work/deepspeech-0.9"


def test_the_installed_client_finds_its_library_and_transcribes(host):
    arguments = f"--model {CURRENT}/../test-files/*/letters.pbmm --audio {WORK}/speech/data/smoke_test/LDC93S1.wav"
    assert host.check_output(f"{CURRENT}/bin/deepspeech {arguments}") == speech.SENTENCE
    assert f"=> {host.file(CURRENT).linked_to}/bin/../lib/" in host.check_output(
        f"ldd $(realpath {CURRENT}/bin/deepspeech)"
    )


def test_every_part_is_installed_and_the_wheels_claim_no_manylinux(host):
    files = host.check_output(f"cd {CURRENT} && ls -d bin/* lib/* include/* *.whl").split()
    assert sorted(files) == [
        "bin/deepspeech",
        "bin/generate_scorer_package",
        "deepspeech-0.0-cp39-cp39-linux_x86_64.whl",
        "ds_ctcdecoder-0.0-cp39-cp39-linux_x86_64.whl",
        "include/deepspeech.h",
        "lib/libdeepspeech.so",
    ]


def test_the_library_names_both_pins_though_neither_tree_has_history(host):
    pins = [speech.variables()[f"deepspeech_{key}"]["sha256"][:7] for key in ("source", "tensorflow_source")]
    version = host.check_output(f"{CURRENT}/venv/bin/python -c 'import deepspeech; print(deepspeech.version())'")
    assert version == "v0.9.3-0-g{} on v2.3.0-6-g{}".format(*pins)


def test_hidden_symbols_are_diagnosed_before_anything_is_linked(host):
    before = host.file(CURRENT).linked_to
    result = speech.run_role(lab.molecule_host(host), deepspeech_fixups=speech.HIDDEN)
    failure = speech.failure_of(result)
    assert failure["diagnosis"]["kind"] == "undefined_symbol_link"
    assert "libdeepspeech.so does not export 24 of the 24 symbols" in failure["msg"]
    [evidence] = failure["diagnosis"]["evidence"]
    assert "DS_CreateModel" in evidence
    assert evidence.endswith("compiled into deepspeech.pic.o with hidden visibility")
    assert 'visibility("default")' in failure["remedy"]
    assert not host.file(f"{WORK}/speech/native_client/deepspeech").exists
    assert host.file(CURRENT).linked_to == before
