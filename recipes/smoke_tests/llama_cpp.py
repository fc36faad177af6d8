"""Writes a one-layer model whose answers follow from its weights, and runs it with the installed llama-completion.

Each token is a row of a Hadamard matrix. The rows are dense and orthogonal, so a weight matrix can read one token's
share of a vector and write another's, but only through a whole matrix product.

Attention copies the prompt's signs to the latest letter, and weighs "+" e^8 times as much as any other token. The
feed-forward part has a unit for each letter and sign, which writes the letter that is that sign's step further on.
"""

import os
import re
import struct
import subprocess
import sys
import tempfile

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple  # noqa: F401

ON_GPU = os.environ.get("EDGEBUILD_EXPECT_GPU") == "1"
DEVICE = "GPU" if ON_GPU else "CPU"
PROGRAM = "bin/llama-completion"

LETTERS = "abcdefghijklmnopqrstuvwxyz"
STEPS = {"+": 7, "-": -3}
TOKENS = ["<unk>", "<s>", "</s>", "<0x0A>", "+", "-"] + list(LETTERS)
TOKEN_TYPES = [2, 3, 3, 6] + [1] * 28
# In the second, an attention that only averaged would follow the minus signs. It is long enough for the batch kernels.
PROMPTS = {"-z": "-", "------+------a": "+"}
COUNT = 12

WIDTH, HEAD = 256, 64
F32, F16, Q8_0 = 0, 1, 8
ALIGNMENT = 32


def after(letter, sign):
    # type: (str, str) -> str
    return LETTERS[(LETTERS.index(letter) + STEPS[sign]) % len(LETTERS)]


def vector(token, scale=1.0):
    # type: (str, float) -> List[float]
    row = TOKENS.index(token) + 1
    return [scale * (-1) ** bin(row & column).count("1") for column in range(WIDTH)]


def reading(rows):
    # type: (Dict[int, Tuple[str, float]]) -> List[List[float]]
    """A matrix whose output N is the share of the one-character tokens in rows[N], times its gain."""
    matrix = [[0.0] * WIDTH] * WIDTH
    for index, (tokens, gain) in rows.items():
        matrix[index] = [sum(column) for column in zip(*[vector(token, gain / WIDTH) for token in tokens])]
    return matrix


def writing(columns):
    # type: (Dict[int, Tuple[str, float]]) -> List[List[float]]
    """A matrix that turns input N into the token in columns[N], times its gain."""
    return [[weight * WIDTH for weight in row] for row in zip(*reading(columns))]


def tensors():
    # type: () -> Dict[str, Tuple[int, List[List[float]]]]
    embeddings, ones = [vector(token) for token in TOKENS], [[1.0] * WIDTH]
    signs = {index: (sign, 1.0) for index, sign in enumerate(STEPS)}
    units = list(enumerate((letter, sign) for letter in LETTERS for sign in STEPS))
    return {
        "token_embd": (F32, embeddings),
        "blk.0.attn_norm": (F32, ones),
        # The rotary encoding hardly turns a head's last dimension. The score is 16 * 4 / sqrt(HEAD).
        "blk.0.attn_q": (F16, reading({HEAD - 1: (LETTERS, 16)})),
        "blk.0.attn_k": (F16, reading({HEAD - 1: ("+", 4)})),
        "blk.0.attn_v": (F16, reading(signs)),
        "blk.0.attn_output": (F16, writing(signs)),
        "blk.0.ffn_norm": (F32, ones),
        "blk.0.ffn_gate": (Q8_0, reading({unit: (letter, 8) for unit, (letter, _) in units})),
        "blk.0.ffn_up": (Q8_0, reading({unit: (sign, 1) for unit, (_, sign) in units})),
        # A lone "-" has a share of 1/13 by the end, so the next letter still gets nine times the present one's.
        "blk.0.ffn_down": (Q8_0, writing({unit: (after(letter, sign), 16) for unit, (letter, sign) in units})),
        "output_norm": (F32, ones),
        "output": (F32, embeddings),
    }


def encoded(kind, row):
    # type: (int, List[float]) -> bytes
    if kind != Q8_0:
        return struct.pack("<%d%s" % (len(row), "f" if kind == F32 else "e"), *row)
    # A row's weights have one magnitude, or are zero.
    scale = max(map(abs, row)) / 64 or 1
    blocks = [row[start : start + 32] for start in range(0, len(row), 32)]
    return b"".join(struct.pack("<e32b", scale, *[round(weight / scale) for weight in block]) for block in blocks)


def typed(value):
    # type: (Any) -> Tuple[int, bytes]
    """GGUF's number for the value's type, and its bytes. An integer is unsigned, except in a list."""
    if isinstance(value, str):
        return 8, struct.pack("<Q", len(value)) + value.encode()
    if isinstance(value, list):
        kind = 5 if isinstance(value[0], int) else typed(value[0])[0]
        return 9, struct.pack("<IQ", kind, len(value)) + b"".join(typed(item)[1] for item in value)
    kind, layout = {bool: (7, "<?"), int: (4, "<I"), float: (6, "<f")}[type(value)]
    return kind, struct.pack(layout, value)


def model():
    # type: () -> bytes
    settings = {
        "general.architecture": "llama",
        "llama.block_count": 1,
        "llama.context_length": 256,
        "llama.embedding_length": WIDTH,
        "llama.feed_forward_length": WIDTH,
        "llama.attention.head_count": WIDTH // HEAD,
        "llama.attention.layer_norm_rms_epsilon": 1e-5,
        "tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": TOKENS,
        "tokenizer.ggml.token_type": TOKEN_TYPES,
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.ggml.add_space_prefix": False,
    }
    weights = tensors()
    header, data = b"GGUF" + struct.pack("<IQQ", 3, len(weights), len(settings)), b""
    for key, value in settings.items():
        kind, content = typed(value)
        header += typed(key)[1] + struct.pack("<I", kind) + content
    for name, (kind, rows) in weights.items():
        header += typed(name + ".weight")[1] + struct.pack("<IQQIQ", 2, WIDTH, len(rows), kind, len(data))
        data += b"".join(encoded(kind, row) for row in rows)
        data += bytes(-len(data) % ALIGNMENT)
    return header + bytes(-len(header) % ALIGNMENT) + data


def complete(path, prompt):
    # type: (str, str) -> str
    """From the saved session, since on a busy host the program can exit before it has printed the last tokens."""
    session = "%s.%d.session" % (path, len(prompt))
    command = [PROGRAM, "--model", path, "--prompt", prompt, "--n-predict", str(COUNT), "--temp", "0", "--threads", "2"]
    command += ["--no-conversation", "--verbose", "--prompt-cache", session, "--prompt-cache-all"]
    command += ["--device", "CUDA0", "--n-gpu-layers", "99"] if ON_GPU else ["--device", "none"]
    # The program takes options from these too.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LLAMA_ARG_")}
    pipe = subprocess.PIPE
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment)
    log = done.stderr.decode(errors="replace")
    if done.returncode:
        sys.exit("%s\n%s ended with %d on the %s." % (log[-1500:], PROGRAM, done.returncode, DEVICE))
    devices = set(re.findall(r"layer +\d+ assigned to device (\w+)", log))
    if ON_GPU and devices != {"CUDA0"}:
        sys.exit("The model's layers are on %s, not on CUDA0." % (", ".join(sorted(devices)) or "no known device"))
    with open(session, "rb") as stream:
        _magic, _version, count = struct.unpack("<III", stream.read(12))
        tokens = struct.unpack("<%di" % count, stream.read(4 * count))
    return "".join(TOKENS[token] for token in tokens[len(prompt) :])


def main():
    # type: () -> None
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "model.gguf")
        with open(path, "wb") as stream:
            stream.write(model())
        for prompt, sign in PROMPTS.items():
            text = prompt
            for _ in range(COUNT):
                text += after(text[-1], sign)
            expected, answer = text[len(prompt) :], complete(path, prompt)
            if answer != expected:
                sys.exit("Wrong on the %s: %r goes on with %r, not %r." % (DEVICE, prompt, answer, expected))
            print("%r goes on with %r on the %s" % (prompt, answer, DEVICE))


if __name__ == "__main__":
    main()
