"""Load for `tsebe serve`. Usage: calls.py FOLDER_OF_8KHZ_WAVS CALLS SECONDS SHORT_CALLS"""
import asyncio
import json
import os
import random
import sys
import time
import wave
from contextlib import AsyncExitStack
from pathlib import Path

from websockets.client import WebSocketClientProtocol
from websockets.exceptions import InvalidStatusCode

from support import FRAME_BYTES, RATE, Server, ask, frames, quiet, receive, say, transcribe

BYTES_A_SECOND = 2 * RATE
CORES = sorted(os.sched_getaffinity(0))


def start_server(*options: str) -> Server:
    """On the first core, with the clients on the others."""
    os.sched_setaffinity(0, CORES[:1])
    server = Server(*options)
    os.sched_setaffinity(0, CORES[1:] or CORES)
    return server


def megabytes(server: Server, field: str) -> float:
    return server.kilobytes(field) * 1024 / 1e6


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def make_call(turns: list[bytes], seconds: int, chance: random.Random) -> bytes:
    audio = b""
    while len(audio) < seconds * BYTES_A_SECOND:
        audio += chance.choice(turns)
    return audio[:seconds * BYTES_A_SECOND]


async def send_in_real_time(call: WebSocketClientProtocol, audio: bytes, size: int, start: float) -> None:
    for number, frame in enumerate(frames(audio, size)):
        await asyncio.sleep(start + number * size / BYTES_A_SECOND - time.monotonic())
        await call.send(frame)


async def vosk_call(call: WebSocketClientProtocol, audio: bytes, start: float) -> list[float]:
    """The delay of each final result from when its frame was due, so that a late client counts too."""
    sender = asyncio.create_task(send_in_real_time(call, audio, FRAME_BYTES, start))
    delays = []
    for number in range(len(audio) // FRAME_BYTES):
        if "text" in json.loads(await call.recv()):
            delays.append(time.monotonic() - start - number * FRAME_BYTES / BYTES_A_SECOND)
    await sender
    return delays


async def aeap_call(call: WebSocketClientProtocol, audio: bytes, start: float) -> list[float]:
    """No delays: a result does not say which frame it answers."""
    await ask(call, '{"request": "setup", "id": "1", "codecs": [{"name": "slin"}]}')
    await send_in_real_time(call, audio, 320, start)
    await call.send('{"request": "get", "id": "2", "params": ["grammar"]}')
    while "response" not in await receive(call):
        pass
    return []


async def flood(server: Server, audio: bytes) -> None:
    async with server.call(close_timeout=0) as call:
        while True:
            await ask(call, audio)


async def hold(title: str, turns: list[bytes], count: int, seconds: int, path: str = "/", aeap: bool = False,
               floods: int = 0) -> None:
    chance = random.Random(1)
    audio = [make_call(turns, seconds, chance) for _ in range(count)]
    with start_server("--max-calls", str(count + floods)) as server:
        await transcribe(server, turns[0])
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")  # forgets the peak of loading the model
        resting, cpu_before = megabytes(server, "VmRSS"), cpu_seconds(server)
        async with AsyncExitStack() as stack:
            calls = [await stack.enter_async_context(server.call(path, subprotocols=["speech_to_text" if aeap else "ws"]))
                     for _ in range(count)]
            flooders = [asyncio.create_task(flood(server, audio[0][:60_000])) for _ in range(floods)]
            await asyncio.sleep(0.5)
            try:
                await server.call()
                raise AssertionError("a call past the limit was taken")
            except InvalidStatusCode as refusal:
                assert refusal.status_code == 503
            speak = aeap_call if aeap else vosk_call
            start = time.monotonic()
            delays = sorted(sum(await asyncio.gather(
                *(speak(call, each, start + chance.uniform(0, 5)) for call, each in zip(calls, audio))), []))
            for flooder in flooders:
                flooder.cancel()
        load = f"{100 * (cpu_seconds(server) - cpu_before) / seconds / count:.3f}%" if not floods else ""
        memory = f"{(megabytes(server, 'VmHWM') - resting) / (count + floods):.2f} MB"
        results = server.metric("result_seconds_count") - 1
    median, slow = (f"{1000 * delays[int(share * len(delays))]:.0f} ms" if delays else "" for share in (0.5, 0.99))
    print(f"| {title} | {count} | {len(delays) or int(results)} | {load} | {memory} | {median} | {slow} |", flush=True)


async def come_and_go(count: int) -> None:
    """Short calls, eight at a time. Some bring a new grammar, and some vanish in mid-word."""
    speech = [say(str(digit)) for digit in range(10)]

    async def caller(server: Server, numbers: range) -> None:
        for number in numbers:
            audio = speech[number % 10]
            if number % 13 == 0:
                async with server.call() as call:
                    await ask(call, audio[:len(audio) // 2])
                    call.transport.abort()
            elif number % 7 == 0:
                await transcribe(server, audio, grammar_text=f"( ONE%{number} | TWO | THREE )")
            else:
                assert (await transcribe(server, audio))["value"] == str(number % 10)

    with start_server() as server:
        done = 0
        for mark in count // 10, count // 2, count:
            await asyncio.gather(*(caller(server, range(done + first, mark, 8)) for first in range(8)))
            done = mark
            await asyncio.sleep(0.5)
            files = len(os.listdir(f"/proc/{server.process.pid}/fd"))
            print(f"| {mark:,} | {megabytes(server, 'VmRSS'):.1f} MB | {files} |", flush=True)


async def main(folder: Path, count: int, seconds: int, short_calls: int) -> None:
    turns, pause = [], quiet(2)
    for path in sorted(folder.glob("*.wav")):
        with wave.open(str(path)) as file:
            turns.append(file.readframes(file.getnframes()) + pause)
    print("| Protocol | Calls | Results | Of a core, a call | Memory a call | Median delay | 99th percentile |")
    print("|---|---|---|---|---|---|---|")
    await hold("Vosk", turns, count, seconds)
    await hold("Vosk, `partials=false`", turns, count, seconds, path="/?partials=false")
    await hold("Vosk, beside 10 clients that flood it", turns, count, seconds, floods=10)
    await hold("AEAP", turns, count // 3, seconds, aeap=True)  # Python cannot send many more frames of 20 ms
    if short_calls:
        print("\n| Calls made | Resident memory | Open files |\n|---|---|---|")
        await come_and_go(short_calls)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *map(int, sys.argv[2:])))
