"""What the server's tests and benchmarks share: a server on a free loopback port, speech, and clients."""
from __future__ import annotations

import asyncio
import http.client
import io
import json
import logging
import os
import random
import re
import socket
import struct
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.client import WebSocketClientProtocol, connect

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TSEBE_PROGRAM", str(ROOT / "build/tsebe"))
SOUNDS = Path("/usr/share/asterisk/sounds/en_US_f_Allison")
DIGITS = ROOT / "grammars/digits.gram"
YES_NO = "( YES@eng%true | NO@eng%false )"
RATE = 8000
FRAME_BYTES = 3200  # as Asterisk's and FreeSWITCH's Vosk modules send
PATIENCE = 120  # seconds: only ever reached by a test that fails

logging.getLogger("asyncio").setLevel(logging.ERROR)  # unittest has it remark on every slow step

Json = dict[str, Any]


def quiet(seconds: float) -> bytes:
    """The faint hiss of an open line."""
    hiss, count = random.Random(0), int(seconds * RATE)
    return struct.pack(f"<{count}h", *(hiss.randint(-8, 8) for _ in range(count)))


def prompt(name: str) -> bytes:
    with wave.open(str(SOUNDS / f"{name}.wav")) as file:
        return bytes(file.readframes(file.getnframes()))


def say(digits: str) -> bytes:
    return quiet(0.3) + b"".join(prompt(f"digits/{digit}") for digit in digits) + quiet(0.2)


def as_wav(samples: bytes) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples)
    return buffer.getvalue()


def convert(samples: bytes, *output: str) -> bytes:
    """The samples as sox writes them with these options."""
    return subprocess.check_output(["sox", "-D", "-V1", "-t", "wav", "-", *output, "-"], input=as_wav(samples))


def frames(samples: bytes, size: int = FRAME_BYTES) -> list[bytes]:
    return [samples[start:start + size] for start in range(0, len(samples), size)]


def decode(samples: bytes, *options: str) -> Json:
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        Path(file.name).write_bytes(as_wav(samples))
        command = [PROGRAM, "decode", "-j", "1", "-g", str(DIGITS), "--format", "json", *options, file.name]
        return dict(json.loads(subprocess.check_output(command)))


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.05)
    return outcome


class Endpoint:
    def __init__(self, port: int) -> None:
        self.port = port

    def call(self, path: str = "/", **options: Any) -> connect:
        return connect(f"ws://127.0.0.1:{self.port}{path}", open_timeout=PATIENCE, ping_interval=None, **options)

    def request(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def open_socket(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE)

    def metric(self, name: str) -> float:
        return float(re.findall(f"^tsebe_{re.escape(name)} (.*)$", self.request("/metrics")[1], re.MULTILINE)[0])


class Server(Endpoint):
    """`tsebe serve`, whose default grammar is digits.gram."""

    def __init__(self, *options: str) -> None:
        command = [PROGRAM, "serve", "--port", "0", "-j", "1", "-g", str(DIGITS), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        line = self.next_line()
        found = re.fullmatch(r"Listening on http://127\.0\.0\.1:(\d+)/\n", line)
        if not found:
            raise AssertionError(line + self.stop())
        super().__init__(int(found[1]))

    def next_line(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline()

    def kilobytes(self, field: str) -> int:
        """Its memory, as VmRSS or VmHWM."""
        return int(re.findall(field + r":\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0])

    def stop(self) -> str:
        """Gives all that it has written and that is not yet read."""
        self.process.terminate()
        try:
            return self.process.communicate(timeout=PATIENCE)[0]
        finally:
            self.process.kill()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            log = self.stop()
            assert self.process.returncode == 0, log
        assert self.process.stdout
        self.process.stdout.close()


async def receive(call: WebSocketClientProtocol) -> Json:
    return dict(json.loads(await asyncio.wait_for(call.recv(), PATIENCE)))


async def ask(call: WebSocketClientProtocol, message: str | bytes) -> Json:
    await call.send(message)
    return await receive(call)


async def configure(call: WebSocketClientProtocol, **config: Any) -> None:
    await call.send(json.dumps({"config": config}))


async def stream(call: WebSocketClientProtocol, samples: bytes, size: int = FRAME_BYTES) -> list[Json]:
    return [await ask(call, frame) for frame in frames(samples, size)]


def finals(replies: list[Json]) -> list[Json]:
    return [reply for reply in replies if "partial" not in reply]


async def transcribe(endpoint: Endpoint, samples: bytes, path: str = "/", **config: Any) -> Json:
    """A whole call as Vosk's own clients make it. Gives the first turn's result."""
    async with endpoint.call(path) as call:
        if config:
            await configure(call, **config)
        return finals(await stream(call, samples) + [await ask(call, '{"eof" : 1}')])[0]


@contextmanager
def nginx(first: Server, second: Server) -> Iterator[Endpoint]:
    """The configuration that the manual shows, moved to loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    shown = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)[0]
    for old, new in ("10.0.0.11", first.port), ("10.0.0.12", second.port), ("10.0.0.10", port):
        shown = shown.replace(f"{old}:2700", f"127.0.0.1:{new}")
    assert "10.0.0." not in shown
    with tempfile.TemporaryDirectory() as folder:
        paths = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(folder, "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{ worker_connections 4096; }} http {{ {paths} {shown} }}")
        program = os.environ.get("TSEBE_NGINX", str(ROOT / "build/nginx/usr/sbin/nginx"))
        with subprocess.Popen([program, "-p", folder, "-e", f"{folder}/log", "-c", "nginx.conf"]) as process:
            try:
                wait_for(lambda: Path(folder, "pid").exists() or process.poll() is not None)
                yield Endpoint(port)
            finally:
                process.terminate()
