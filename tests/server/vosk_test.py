"""Vosk's WebSocket protocol and POST /recognize, against what `tsebe decode` gives."""
import asyncio
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from websockets.exceptions import InvalidStatusCode

from support import (YES_NO, Server, as_wav, ask, configure, convert, decode, finals, prompt, quiet, receive, say,
                     stream, transcribe)


def setUpModule():
    global server, folder
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    (folder / "confirm.gram").write_text(YES_NO)
    server = unittest.enterModuleContext(Server("-g", f"yes no={folder}/confirm.gram", "-g", "pin=builtin:digits?length=4"))


class Calls(unittest.IsolatedAsyncioTestCase):
    async def test_gives_the_words_of_decode(self):
        for digits in "7", "4295", "0813660":
            live, batch = await transcribe(server, say(digits)), decode(say(digits))
            self.assertEqual((live["text"], live["value"]), (batch["text"], digits))
            for heard, word in zip(live["result"], batch["words"], strict=True):
                self.assertEqual((heard["word"], heard["language"]), (word["word"], word["language"]))
                self.assertAlmostEqual(heard["start"], word["start"], delta=0.1)

    async def test_frames_may_be_cut_anywhere(self):
        results = []
        for size in 333, 3200, 10**6:
            async with server.call() as call:
                results.append(finals(await stream(call, say("42") + quiet(2), size)))
        self.assertEqual(len(results[0]), 1)
        self.assertEqual(results, 3 * results[:1])

    async def test_one_frame_with_two_turns_loses_neither(self):
        async with server.call() as call:
            self.assertEqual((await ask(call, say("42") + quiet(2) + say("9") + quiet(2)))["text"], "FOUR TWO NINE")

    async def test_telephone_modules_get_what_they_look_for(self):
        async with server.call("/?partial_seconds=0.3", subprotocols=["ws"]) as call:
            self.assertEqual((call.subprotocol, call.extensions), ("ws", []))
            replies = await stream(call, say("4295") + quiet(2))
        self.assertFalse(replies[0]["started"])
        self.assertTrue(any(reply.get("partial", "").startswith("FOUR TWO") and reply["started"] for reply in replies))
        for freeswitch_skips in '""', '"partial"':
            self.assertNotIn(freeswitch_skips, json.dumps(finals(replies)))

    async def test_config(self):
        wide = convert(say("42"), "-r", "16000", "-t", "s16")
        result = await transcribe(server, wide, sample_rate=16000.0, words=0, max_alternatives=3, model="ignored")
        self.assertEqual(result["alternatives"][0]["text"], "FOUR TWO")
        self.assertNotIn("result", result)

    async def test_phrase_list_keeps_its_phrases_whole(self):
        phrases = ["one two", "three four", "[unk]"]
        self.assertEqual((await transcribe(server, say("3412"), phrase_list=phrases))["text"], "three four one two")
        self.assertIn((await transcribe(server, say("14"), phrase_list=phrases))["text"], ("", "one two", "three four"))
        self.assertEqual((await transcribe(server, say("41"), phrase_list=["one two four"]))["text"], "four one")

    async def test_ways_to_choose_a_grammar(self):
        no = quiet(0.3) + prompt("vm-no") + quiet(0.2)
        for path, config in ("/yes%20no", {}), ("/?grammar=yes+no", {}), ("/", {"grammar_text": YES_NO}):
            self.assertEqual((await transcribe(server, no, path, **config))["value"], "false")
        for length, status in (2, "match"), (6, "no-match"):
            self.assertEqual((await transcribe(server, say("42"), f"/builtin:digits?length={length}"))["status"], status)

    async def test_bad_choices_are_refused(self):
        for path, status in ("/pim", 404), ("/?rejct=0", 400), ("/?reject=2", 400), ("/%zz", 400):
            with self.assertRaises(InvalidStatusCode) as refusal:
                await server.call(path)
            self.assertEqual(refusal.exception.status_code, status)
        for config, cause in ({"grammar_text": "( A |\n B"}, "grammar_text:"), ({"sample_rate": 1}, "4000"):
            async with server.call() as call:
                await configure(call, **config)
                self.assertIn(cause, (await receive(call))["error"])
                await call.wait_closed()

    async def test_silence_is_no_input(self):
        result = await transcribe(server, quiet(6))
        self.assertEqual((result["text"], result["status"], result["cause"]), ("", "no-input", "no-input-timeout"))

    async def test_speech_just_before_the_timer_ends_is_uncut(self):
        self.assertEqual((await transcribe(server, quiet(4.4) + say("4295") + quiet(2)))["value"], "4295")

    async def test_timer_can_wait_for_the_prompt(self):
        async with server.call("/?start_timers=false&no_input_seconds=1") as call:
            self.assertEqual(finals(await stream(call, quiet(2)) + [await ask(call, '{"start_timers": 1}')]), [])
            self.assertEqual(finals(await stream(call, quiet(1.2)))[0]["status"], "no-input")

    async def test_stopping_a_word_early_is_no_match_with_the_words_so_far(self):
        result = await transcribe(server, say("429") + quiet(3), "/pin")
        self.assertEqual((result["text"], result["status"]), ("", "no-match"))
        self.assertEqual(result["alternatives"][0]["text"].upper(), "FOUR TWO NINE")

    async def test_reported_grammar_changes_between_prompts(self):
        async with server.call() as call:
            self.assertEqual(finals(await stream(call, say("42") + quiet(2)))[0]["value"], "42")
            await configure(call, grammar="yes no")
            self.assertEqual(finals(await stream(call, prompt("vm-no") + quiet(2)))[0]["text"], "NO")

    async def test_reported_stray_text_gets_an_error_and_eof_needs_no_spaces(self):
        async with server.call() as call:
            for text in "hello", "[1]", "{}", '{"dtmf": "x"}', '{"dtmf":' + 10**5 * "[" + 10**5 * "]" + "}":
                self.assertIn("error", await ask(call, text))
            await stream(call, say("4"))
            self.assertEqual((await ask(call, '{"reset" : 1}'))["text"], "FOUR")
            await stream(call, say("2"))
            self.assertEqual((await ask(call, '{"eof":1}'))["text"], "TWO")
            await call.wait_closed()
            self.assertEqual(call.close_code, 1000)

    async def test_keys_answer_a_digit_grammar(self):
        async with server.call("/pin") as call:
            self.assertTrue((await ask(call, '{"dtmf": "08"}'))["started"])
            result = await ask(call, '{"dtmf": "25"}')
            self.assertEqual((result["value"], result["keyed"]), ("0825", True))

    async def test_a_fault_in_a_tag_ends_the_turn_and_not_the_call(self):
        doubling = 10 * "out = out + out;"
        text = "#ABNF 1.0;\nlanguage en;\ntag-format <semantics/1.0>;\nroot $r;\n"
        text += f"$r = four {{out = '4'}} (two {{{doubling}}})<0-2>;"
        async with server.call() as call:
            await configure(call, grammar_text=text)
            fault, answer = finals(await stream(call, say("422") + quiet(2) + say("4") + quiet(2)))
            self.assertEqual((fault["status"], answer["value"]), ("error", "4"))
            self.assertIn("longer than the limit", fault["reason"])

    async def test_lists_serve_every_grammar_and_their_faults_are_told_at_the_start(self):
        (folder / "staff.csv").write_text("name,value\nFour Two,42\nNine Five,95\n")
        (folder / "call.gram").write_text("( $staff )")
        with Server("-g", f"{folder}/call.gram", "--list", f"staff={folder}/staff.csv") as listing:
            (folder / "staff.csv").unlink()  # it has been read, once and for all
            self.assertEqual((await transcribe(listing, say("95"), "/call"))["value"], "95")
            self.assertEqual((await transcribe(listing, say("142"), grammar_text="( ONE $staff )"))["value"], "42")
        (folder / "town.txt").write_text(30_000 * "Four Two\n")
        with Server("--list", f"town={folder}/town.txt") as listing:
            refusal = listing.request("/recognize?grammar_text=($town)", as_wav(say("4")))[1]
            self.assertIn("$town has over 50000 words", refusal)
        with self.assertRaisesRegex(AssertionError, "absent.csv"):
            Server("--list", f"staff={folder}/absent.csv").stop()
        (folder / "staff.csv").write_text("name,value\nFour Two,42\n,95\n")
        with self.assertRaisesRegex(AssertionError, "warning: .*staff.csv:3"):
            Server("--list", f"staff={folder}/staff.csv").stop()

    async def test_calls_at_once_keep_apart(self):
        numbers = [f"{digit}{(digit + 3) % 10}" for digit in range(10)]
        results = await asyncio.gather(*(transcribe(server, say(number), grammar="builtin:digits") for number in numbers))
        self.assertEqual([result["value"] for result in results], numbers)


class Files(unittest.TestCase):
    def test_gives_the_result_of_decode(self):
        status, body = server.request("/recognize?nbest=3", as_wav(say("4295")))
        self.assertEqual(status, 200)
        self.assertEqual(json.loads(body), decode(say("4295"), "--nbest", "3") | {"id": "upload", "audio": "upload"})

    def test_a_name_gives_the_encoding_of_bare_samples(self):
        body = server.request("/recognize/pin?name=call.ul", convert(say("4295"), "-t", "ul"))[1]
        self.assertEqual(json.loads(body)["value"], "4295")

    def test_takes_a_form(self):
        (folder / "no.wav").write_bytes(as_wav(prompt("vm-no")))
        command = ["curl", "-sS", "--noproxy", "*", "-H", "Expect: 100-continue", "-F", "audio=@no.wav", "-F",
                   "grammar_text=<confirm.gram", f"http://127.0.0.1:{server.port}/recognize"]
        result = json.loads(subprocess.check_output(command, cwd=folder))
        self.assertEqual((result["id"], result["value"]), ("no", "false"))

    def test_faults_are_named(self):
        form = {"Content-Type": "multipart/form-data; boundary=x"}
        for request, status, cause in [(("/recognize", b"not audio"), 422, "cannot read as audio"),
                                       (("/recognize?name=%FF.wav", b"not audio"), 422, "cannot read as audio"),
                                       (("/recognize", b""), 400, "send a recording"),
                                       (("/recognize", b"--x\r\n\r\ncut", form), 400, "cut short"),
                                       (("/recognize", as_wav(bytes(2_000_000))), 422, "limit of 120 s"),
                                       (("/recognize/pim", b"x"), 404, "digits, yes no, pin"),
                                       (("/recognise",), 404, "/recognize")]:
            answer = server.request(*request)
            self.assertEqual(answer[0], status, answer)
            self.assertIn(cause, answer[1])

    def test_health_and_metrics(self):
        self.assertEqual(server.request("/health"), (200, '{"status":"ok"}\n'))
        names = 'calls_total{protocol="http"}', 'results_total{status="match"}', 'result_seconds_bucket{le="+Inf"}'
        before = [server.metric(name) for name in names]
        server.request("/recognize", as_wav(say("4")))
        self.assertEqual([server.metric(name) - 1 for name in names], before)
