#!/usr/bin/python3 -B
"""Runs the commands that the manual and `--help` show. Each page starts in a copy of what fixtures.sh makes.

- Every line of a `sh` block is a command, and so is a line after "$ " in any block. It runs in a shell of its own.
- What follows a "$ " line is its output. Spacing is ignored, and a line "..." stands for any lines.
- A command must succeed, unless the page shows the output and that starts with an error's place, as in "a.gram:4: ".
- A block that opens with ```text title="NAME" is a sample file, and so is the output of an opening `$ cat NAME`.
- A `tsebe` command inside a sentence or a table is run if it names a file that is there. Its options must exist.

To try one page: tests/manual/manual_test.py -k grammars
"""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from contextlib import ExitStack
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TSEBE_PROGRAM", ROOT / "build/tsebe"))
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]
PATIENCE = 300  # seconds

NOT_RUN = {
    r"\./run ": "it installs packages, and builds or benchmarks the whole product",
    r"(sudo|cmake) ": "it builds or installs; tests/bench/install.sh does that",
    r"sbatch |.*\| parallel .*-S ": "it needs a cluster",
    r".*\.\./shared|build/calibrate ": "it needs the shared corpora, or hours of held-out speech",
}
REWRITES = {
    r"--acoustic neural|--from builtin": r"\g<0> --epochs 1",  # to save minutes
    r"train words\.mlf -o": "train calls/words.mlf -o",  # away from the recordings that it has no text for
    r"--host \S+": "--host 127.0.0.1",
    r"^.*\$SLURM_ARRAY_TASK_ID/(\d+).*": r"for SLURM_ARRAY_TASK_ID in $(seq \1); do \g<0>; done",
}
# The pages show these on recordings and models that we do not have, so only the exit status is checked.
OWN_RECORDINGS = r"tsebe (decode|align|train|score|segment|phones -m) |cat chunks\.tsv"
SHOWN_ADDRESS = "127.0.0.1:2700"


def environment(home):
    return {**os.environ, "HOME": str(home), "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}


def setUpModule():
    global FIXTURES
    FIXTURES = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    made = subprocess.run(["bash", "-x", ROOT / "tests/manual/fixtures.sh"], cwd=FIXTURES, env=environment(FIXTURES),
                          text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert made.returncode == 0, "fixtures.sh failed:\n" + made.stdout[-1000:]


def output_of(*words):
    return subprocess.check_output(words, text=True)


@cache
def helps(*words):
    """The help of a command and of all below it, by their words: {("grammar", "list"): text}."""
    text = output_of(PROGRAM, *words, "--help")
    found = {words: text}
    for name in re.findall(r"^  (\w+)  ", text.partition("\nSubcommands:\n")[2], re.MULTILINE):
        found |= helps(*words, name)
    return found


def steps(page):
    """Yields (line number, kind, text, more): a "file" and its content, a "command" and its output, or a "mention"."""
    text = page.read_text()
    for found in re.finditer(r"^```(\w*)([^\n]*)\n(.*?)^```$|`((?:tsebe|\./run) [^`]+)`", text, re.MULTILINE | re.DOTALL):
        line = text.count("\n", 0, found.start()) + 1
        language, attributes, body, mention = found.groups()
        if mention:
            yield line, "mention", " ".join(mention.replace("\\|", "|").split()), ""
        elif title := re.search(r'title="(.+)"', attributes):
            yield line, "file", title[1], body
        elif body.startswith("$ "):
            for step in re.finditer(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                sample = step.start() == 0 and re.fullmatch(r"cat (\S+)", step[1])
                place = line + 1 + body.count("\n", 0, step.start())
                yield (place, "file", sample[1], step[2]) if sample else (place, "command", step[1], step[2])
        elif language in ("sh", "bash") or re.search(r"^(build/)?tsebe ", body, re.MULTILINE):
            for step in re.finditer(r"^(?!#|$)(?:.*\\\n)*.*", body, re.MULTILINE):
                yield line + 1 + body.count("\n", 0, step.start()), "command", step[0], ""
        elif language == "python":
            yield line, "command", f"/usr/bin/python3 - <<'END'\n{body}END", ""


def shows(shown, printed):
    def lines(text):
        return [" ".join(line.split()) + "\n" for line in text.strip().splitlines()]

    pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines(shown))
    return re.fullmatch(pattern, "".join(lines(printed)))


class Terminal(ExitStack):
    """A scratch folder to type in. A server goes to the background, on a free port."""

    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        shutil.copytree(FIXTURES, self.folder, symlinks=True, dirs_exist_ok=True)
        self.address = None

    def start(self, command):
        process = self.enter_context(subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", command], cwd=self.folder, env=environment(self.folder), text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        self.callback(process.terminate)
        return process

    def serve(self, command):
        process = self.start("exec " + re.sub(r" --port \d+", "", command).replace("tsebe serve", "tsebe serve --port 0"))
        printed = ""
        for line in process.stdout:
            printed += line
            if found := re.match(r"Listening on http://(127\.0\.0\.1:\d+)/", line):
                self.address = found[1]
                return 0, printed.replace(self.address, SHOWN_ADDRESS)
        return process.wait(), printed

    def type(self, command):
        """Gives the exit status and all that was printed."""
        for old, new in REWRITES.items():
            command = re.sub(old, new, command)
        if re.match(r"(build/)?tsebe serve", command):
            return self.serve(command)
        assert "tsebe serve" not in command, "a server must be started on a line of its own"
        for address in re.findall(r"://([^/\s\"']*)", command):
            assert self.address and address == SHOWN_ADDRESS, f"this page has started no server at {address}"
        command = command.replace(SHOWN_ADDRESS, str(self.address)).replace("curl ", "curl -sS --fail-with-body ")
        process = self.start(command)
        printed = process.communicate(timeout=PATIENCE)[0]
        return process.returncode, printed

    def check(self, command, shown=""):
        if any(re.match(pattern, command) for pattern in NOT_RUN):
            return
        status, printed = self.type(command)
        compared = shown.strip() and not re.search(OWN_RECORDINGS, command)
        transcript = f"\n\n$ {command}\n{printed}\n"
        if compared:
            assert shows(shown, printed), f"{transcript}But the page shows:\n{shown}"
        assert status == 0 or compared and re.match(r"\S+: ", shown), (
            f"{transcript}Its exit status was {status}. If it lacks a file, make that in tests/manual/fixtures.sh.\n"
            "If no test could run it, add it to NOT_RUN in tests/manual/manual_test.py.")

    def check_mention(self, command):
        words = command.split()
        if words[0] == "./run":
            name = re.match(r"\./run bench ([a-z]\S*)", command)
            assert not name or (ROOT / f"tests/bench/{name[1]}.sh").exists(), f"{command}: there is no such benchmark"
        elif any((self.folder / word).is_file() for word in words):
            self.check(command)
        else:
            known = max((name for name in helps() if tuple(words[1:len(name) + 1]) == name), key=len)
            assert known or not words[1].islower() or words[1].startswith("-"), f"{command}: there is no such command"
            for option in re.findall(r"[ \[](--?[a-z][\w-]*)", command):
                assert re.search(rf"[ ,]{option}\b", helps()[known]), f"{command}: its help has no {option}"


class Manual(unittest.TestCase):
    def follow(self, page):
        with Terminal() as terminal:
            for line, kind, text, more in steps(page):
                with self.subTest(f"{page.relative_to(ROOT)}:{line}"):
                    if kind == "file":
                        (terminal.folder / text).parent.mkdir(parents=True, exist_ok=True)
                        (terminal.folder / text).write_text(more)
                    elif kind == "command":
                        terminal.check(text, more)
                    else:
                        terminal.check_mention(text)

    def test_every_command_has_an_example_that_works(self):
        self.assertLessEqual({(), ("decode",), ("grammar", "draw"), ("HVite",)}, helps().keys())
        for words, text in helps().items():
            name = " ".join(["tsebe", *words])
            with self.subTest(f"{name} --help"), Terminal() as terminal:
                example = text.partition("\nExample:\n")[2].strip()
                self.assertIn(f"{name} ", example)
                for command in example.splitlines():
                    terminal.check(command.strip())

    def test_every_command_and_link_gives_the_version(self):
        version = "tsebe " + re.search(r"project\(tsebe VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1] + "\n"
        for words, text in helps().items():
            self.assertEqual(output_of(PROGRAM, *words, "--version"), version)
            if words and words[0].startswith("H"):
                link = PROGRAM.parent / "htk" / words[0]
                self.assertEqual((output_of(link, "--version"), output_of(link, "--help")), (version, text))

    def test_an_installed_program_needs_no_checkout(self):
        with Terminal() as terminal:
            status, printed = terminal.type(f"""cmake --install {shlex.quote(str(PROGRAM.parent))} --prefix "$PWD/staged"
                mv staged 'the prefix'; ln -s "$PWD/the prefix/bin/tsebe" link; cd /
                ~/link decode -g builtin:digits ~/call.wav""")
            self.assertEqual((status, printed.splitlines()[-1]), (0, "call\tONE FOUR\t= 14"), printed)
            prefix = terminal.folder / "the prefix"
            self.assertIn("Carnegie Mellon", (prefix / "share/doc/tsebe/copyright").read_text())
            for file in prefix.rglob("*"):
                self.assertTrue(file.resolve().is_relative_to(prefix.resolve()), f"{file} is a link to outside")
                self.assertFalse(file.is_file() and bytes(ROOT / "src") in file.read_bytes(), f"{file} names the checkout")


for each in PAGES:
    setattr(Manual, "test_" + re.sub(r"\W", "_", str(each.relative_to(ROOT))), lambda self, page=each: self.follow(page))

if __name__ == "__main__":
    unittest.main()
