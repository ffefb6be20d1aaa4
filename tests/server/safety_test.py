"""Who is let in, the limits, and what becomes of calls when a client or a server goes wrong."""
import json
import os
import subprocess
import tempfile
import unittest
from contextlib import AsyncExitStack, ExitStack
from itertools import product
from pathlib import Path
from urllib.parse import quote

from websockets.exceptions import ConnectionClosed, InvalidStatusCode

from support import (PATIENCE, PROGRAM, Server, as_wav, ask, configure, convert, nginx, quiet, receive, say, stream,
                     transcribe, wait_for)

EOF = '{"eof" : 1}'


def setUpModule():
    global server, folder
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    server = unittest.enterModuleContext(Server())


async def refusal_of(call):
    try:
        await (await call).close()
    except InvalidStatusCode as refusal:
        return refusal.status_code


def low_priority_threads(server):
    def niceness(thread):
        return os.getpriority(os.PRIO_PROCESS, int(thread))

    pid = server.process.pid
    return sum(niceness(thread) > niceness(pid) for thread in os.listdir(f"/proc/{pid}/task"))


def doubled(word, times):
    return f"$v0 = {word};" + "".join(f"$v{i + 1} = $v{i} $v{i};" for i in range(times)) + f"( $v{times} )"


class Access(unittest.IsolatedAsyncioTestCase):
    def test_will_not_start_unsafely(self):
        (folder / "blank").write_text("\n")
        taken = str(server.port)
        for options, cause in [(["--host", "0.0.0.0", "--port", taken], "needs a token"),
                               (["--token-file", folder / "blank", "--port", taken], "should hold the token"),
                               (["--port", taken], "cannot listen")]:
            outcome = subprocess.run([PROGRAM, "serve", *options], capture_output=True, text=True, timeout=PATIENCE,
                                     env=os.environ | {"TSEBE_TOKEN": ""})
            self.assertEqual(outcome.returncode, 2)
            self.assertIn(cause, outcome.stderr)

    async def test_token(self):
        (folder / "token").write_text("\ufeffsesame\r\n")
        with Server("--token-file", str(folder / "token")) as locked:
            for path, status in [("/health", 200), ("/", 200), ("/metrics", 401), ("/grammars", 401),
                                 ("/metrics?token=", 401), ("/metrics?token=sesam", 401),
                                 ("/metrics?token=sesamesesame", 401), ("/metrics?token=sesame", 200)]:
                self.assertEqual(locked.request(path)[0], status, path)
            for headers, status in ({}, 401), ({"Authorization": "Bearer sesame", "Host": "speech.example"}, 200):
                self.assertEqual(locked.request("/recognize", as_wav(say("4")), headers)[0], status)
            for path, status in ("/", 401), ("/health", 401), ("/digits?token=sesame", None):
                self.assertEqual(await refusal_of(locked.call(path)), status)

    async def test_other_sites_are_refused(self):
        own = f"http://127.0.0.1:{server.port}"
        for origin in "https://other.example", "null", "http://127.0.0.1:1", own + ".other.example":
            self.assertEqual(await refusal_of(server.call(origin=origin)), 403)
            self.assertEqual(server.request("/recognize", b"x", {"Origin": origin})[0], 403)
        self.assertIsNone(await refusal_of(server.call(origin=own)))
        for rebound in "other.example", "127.0.0.1.other.example":
            self.assertEqual(server.request("/grammars", None, {"Host": rebound})[0], 403)
            self.assertEqual(server.request("/recognize", b"x", {"Host": rebound, "Origin": f"http://{rebound}"})[0], 403)

    async def test_a_client_can_name_no_file(self):
        file = folder / "private.gram"
        file.write_text("#ABNF 1.0;\nlanguage en;\nroot $r;\npublic $r = four;\n")
        srgs = f"#ABNF 1.0;\nlanguage en;\nroot $r;\npublic $r = $<{file}>;\n"
        (folder / "refers.gram").write_text(srgs)
        with Server("-g", str(folder / "refers.gram")) as trusting:  # the operator's own grammar may
            self.assertEqual((await transcribe(trusting, say("4"), "/refers"))["text"], "four")
        climbing = "builtin:" + 20 * "../" + str(file.with_suffix(""))
        for config in {"grammar": str(file)}, {"grammar": climbing}, {"grammar_text": srgs}:
            async with server.call() as call:
                await configure(call, **config)
                self.assertIn("error", await receive(call))
        self.assertEqual(await refusal_of(server.call("/" + quote(str(file)))), 404)

    async def test_nothing_from_a_client_is_logged(self):
        with Server() as watched:
            self.assertEqual((await transcribe(watched, say("4295")))["value"], "4295")
            watched.request("/recognize?name=4295.wav", b"4295")
            watched.request("/4295")
            self.assertNotRegex(watched.request("/metrics")[1], "[^0-9.]4295|FOUR")
            self.assertRegex(watched.stop(), r"\AStopping\.[^\n]*\n\Z")


class Limits(unittest.IsolatedAsyncioTestCase):
    async def test_the_call_past_the_limit_is_refused(self):
        with Server("--max-calls", "2") as small:
            async with small.call() as first, small.call() as second:
                self.assertEqual(await refusal_of(small.call()), 503)
                self.assertEqual(small.request("/recognize", as_wav(say("4")))[0], 503)
                self.assertEqual((small.metric("calls"), small.metric('refusals_total{code="503"}')), (2, 2))
                await ask(first, EOF)
                self.assertEqual((await transcribe(small, say("4")))["text"], "FOUR")
                self.assertIn("partial", await ask(second, quiet(0.1)))

    async def test_sizes(self):
        async with server.call() as call:
            self.assertIn("256 KiB", (await ask(call, 300_000 * " "))["error"])
            with self.assertRaises(ConnectionClosed):
                await ask(call, bytes(2**20 + 1))
            self.assertEqual(call.close_code, 1009)
        self.assertEqual(server.request("/recognize", bytes(2**24 + 1))[0], 413)
        self.assertEqual(server.request("/health", None, {"Padding": 20_000 * "x"})[0], 431)

    async def test_grammar_sizes(self):
        skippable = " ".join(f"[ {''.join(word)} ]" for word in product("BDFGJKLMNPRSTVZ", "AIO", "BDFGJKLMNPRSTVZ"))
        for text, cause in [("( A )" + 70_000 * " ", "64 KiB"), (doubled("A", 22), "50000"),
                            (doubled(900 * "A", 10), "letters"), (doubled(skippable, 5), "search states"),
                            (doubled("[ A ]", 6), '"A" could be in 64 places'), (doubled("< A | B >", 8), "too ambiguous")]:
            async with server.call() as call:
                await configure(call, grammar_text=text)
                self.assertIn(cause, (await receive(call))["error"])
        self.assertIn("too long to be prompts", server.request("/prompts?grammar_text=" + quote(doubled("A", 8)), b"")[1])

    def test_every_built_in_grammar_is_within_a_clients_limits(self):
        for grammar in json.loads(server.request("/grammars")[1]):
            self.assertEqual(server.request("/recognize/" + grammar["name"], as_wav(quiet(0.1)))[0], 200, grammar["name"])

    async def test_a_fast_stream_is_not_kept_at_its_own_rate(self):
        with Server() as own:
            await transcribe(own, say("4"))
            before = own.kilobytes("VmHWM")
            fast = convert(say(3 * "4295170"), "-r", "384000", "-t", "s16")
            async with own.call("/?sample_rate=384000&partials=false") as call:
                await stream(call, fast, 64_000)
                self.assertEqual((await ask(call, EOF))["value"], 3 * "4295170")
            if "TSAN_OPTIONS" not in os.environ:
                self.assertLess(1024 * (own.kilobytes("VmHWM") - before), len(fast))

    def test_a_chunks_header_has_a_limit(self):
        with server.open_socket() as endless:
            endless.sendall(b"POST /recognize HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + 2**21 * b"a")
            self.assertIn(b" 400 ", endless.recv(100))

    async def test_uploads_share_a_limit_that_keeps_no_call_out(self):
        with Server() as own, ExitStack() as sockets:
            for _ in range(64):
                stalled = sockets.enter_context(own.open_socket())
                stalled.sendall(b"POST /recognize HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
            wait_for(lambda: own.metric("calls") == 64)
            self.assertEqual(own.request("/recognize", as_wav(say("4")))[0], 503)
            self.assertEqual((await transcribe(own, say("4")))["text"], "FOUR")

    async def test_costly_grammars_take_bounded_memory(self):
        with Server() as own:
            async with own.call() as call:
                await configure(call, grammar_text=doubled(100 * "A ", 8))
                self.assertEqual((await ask(call, '{"dtmf": "1"}'))["status"], "no-match")
            self.assertEqual((await transcribe(own, say("42"), "/builtin:za-id"))["status"], "no-match")
            if "TSAN_OPTIONS" not in os.environ:
                self.assertLess(own.kilobytes("VmHWM"), 400_000)

    async def test_small_grammars_are_kept_in_little_memory(self):
        with Server() as own:
            async with own.call() as call:
                await ask(call, quiet(0.1))
                before = own.kilobytes("VmData")
                for number in range(32):
                    await configure(call, grammar_text=f"( ONE%{number} | TWO )")
                self.assertIn("partial", await ask(call, quiet(0.1)))
                if "TSAN_OPTIONS" not in os.environ:
                    self.assertLess(own.kilobytes("VmData") - before, 20_000)

    async def test_long_work_holds_up_neither_a_call_nor_a_second_signal(self):
        body = as_wav(30 * say("4295"))
        (folder / "costly.gram").write_text(doubled("[ A ] [ TWO ]", 12))
        with Server("-g", f"{folder}/costly.gram") as own, ExitStack() as sockets:
            async with own.call() as call:
                await configure(call, padding=70_000 * " ")  # a heavy message, after which it is modest again
                await ask(call, quiet(0.1))
                for _ in range(10):  # minutes of work
                    upload = sockets.enter_context(own.open_socket())
                    upload.sendall(f"POST /recognize/costly HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
                wait_for(lambda: own.metric('calls_total{protocol="http"}'))
                await ask(call, quiet(0.1))
                self.assertEqual(own.metric("result_seconds_count"), 0)
            own.process.terminate()
            own.next_line()
            own.process.terminate()
            self.assertEqual(own.process.wait(PATIENCE), 0)

    async def test_idle_clients_are_cut_off(self):
        with Server("--idle", "1") as strict, strict.open_socket() as mute, strict.open_socket() as slow:
            slow.sendall(b"POST /recognize HTTP/1.1\r\nContent-Length: 100\r\n\r\nRIFF")
            async with strict.call() as call:
                with self.assertRaises(ConnectionClosed):
                    await receive(call)
            self.assertEqual((mute.recv(100), slow.recv(100)), (b"", b""))

    async def test_silent_sockets_keep_no_call_out(self):
        with Server("--max-calls", "2") as small, ExitStack() as sockets:
            async with small.call() as earlier:
                for _ in range(300):
                    sockets.enter_context(small.open_socket())
                self.assertEqual((await transcribe(small, say("4")))["text"], "FOUR")
                self.assertIn("partial", await ask(earlier, quiet(0.1)))

    async def test_broken_clients_harm_only_themselves(self):
        async with server.call() as call:
            with server.open_socket() as broken:
                broken.sendall(bytes(range(256)))
                self.assertIn(b" 400 ", broken.recv(100))
            async with server.call() as dropped:
                await dropped.send(say("42"))
                dropped.transport.abort()
            async with server.call() as garbled:
                garbled.transport.write(100 * b"\xff")
                await garbled.wait_closed()
            await stream(call, say("4"))
            self.assertEqual((await ask(call, EOF))["text"], "FOUR")
        wait_for(lambda: server.metric("calls") == 0)

    async def test_a_greedy_call_gives_way(self):
        with Server() as own:
            async with own.call() as modest, own.call() as greedy:
                await ask(modest, quiet(0.2))
                self.assertEqual(low_priority_threads(own), 0)
                await stream(greedy, bytes(2_000_000), 60_000)  # over two minutes
                await ask(modest, quiet(0.2))
                self.assertEqual(low_priority_threads(own), 1)


class Stopping(unittest.IsolatedAsyncioTestCase):
    async def test_sigterm_lets_calls_finish(self):
        with Server() as stopping:
            async with stopping.call() as call:
                await stream(call, say("42"))
                stopping.process.terminate()
                self.assertIn("Calls to finish: 1", stopping.next_line())
                await stream(call, say("9"))
                self.assertEqual((await ask(call, EOF))["value"], "429")
            self.assertEqual(stopping.process.wait(PATIENCE), 0)

    async def test_waiting_ends_at_the_limit_or_a_second_signal(self):
        for options in ["--drain", "1"], []:
            with Server(*options) as stopping:
                async with stopping.call():
                    stopping.process.terminate()
                    stopping.next_line()
                    if not options:
                        stopping.process.terminate()
                    self.assertEqual(stopping.process.wait(PATIENCE), 0)

    async def test_behind_nginx_a_killed_server_loses_only_its_own_calls(self):
        with Server() as doomed, Server() as survivor, nginx(doomed, survivor) as front:
            async with AsyncExitStack() as stack:
                calls = [await stack.enter_async_context(front.call()) for _ in range(6)]
                for call in calls:
                    await stream(call, say("4"))
                self.assertEqual((doomed.metric("calls"), survivor.metric("calls")), (3, 3))
                doomed.process.kill()
                doomed.process.wait()
                heard = []
                for call in calls:
                    try:
                        heard.append((await ask(call, EOF))["text"])
                    except ConnectionClosed:
                        heard.append("lost")
            self.assertEqual(sorted(heard), 3 * ["FOUR"] + 3 * ["lost"])
            for _ in range(3):
                self.assertEqual((await transcribe(front, say("2")))["text"], "TWO")
                self.assertEqual(json.loads(front.request("/recognize", as_wav(say("2")))[1])["text"], "TWO")
