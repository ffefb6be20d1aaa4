"""The page in headless Chromium, with a file as the microphone. TSEBE_SCREENSHOTS names a folder for pictures."""
import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.utils import is_connectable
from selenium.webdriver.support.select import Select

from support import DIGITS, PROGRAM, ROOT, Server, as_wav, prompt, quiet, say, wait_for


class Driver(Service):
    """By its address, since a system fresh from debootstrap does not know the name localhost."""

    @property
    def service_url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_connectable(self):
        return is_connectable(self.port, "127.0.0.1")


def setUpModule():
    global server, browser, folder
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    (folder / "microphone.wav").write_bytes(as_wav(say("4295") + quiet(3)))
    (folder / "token").write_text("sesame")
    server = unittest.enterModuleContext(
        Server("-g", str(ROOT / "grammars/dial.gram"), "--token-file", str(folder / "token")))
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 "no-proxy-server", "window-size=1200,900", "use-fake-ui-for-media-stream",
                 "use-fake-device-for-media-stream", f"use-file-for-fake-audio-capture={folder}/microphone.wav",
                 "remote-debugging-pipe", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument("--" + flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
    options.ignore_local_proxy_environment_variables()
    browser = unittest.enterModuleContext(webdriver.Chrome(service=Driver(shutil.which("chromedriver")), options=options))


def every(selector):
    return browser.find_elements("css selector", selector)


def one(selector):
    return wait_for(lambda: every(selector))[0]


def wait_for_text(selector, part):
    script = "return document.querySelector(arguments[0])?.innerText ?? ''"
    wait_for(lambda: part in browser.execute_script(script, selector))


def fill(selector, text):
    one(selector).clear()
    one(selector).send_keys(text)


def upload(name, samples):
    (folder / name).write_bytes(as_wav(samples))
    one("#file").send_keys(str(folder / name))


def screenshot(name):
    if "TSEBE_SCREENSHOTS" in os.environ:
        browser.save_screenshot(f"{os.environ['TSEBE_SCREENSHOTS']}/{name}.png")


class Page(unittest.TestCase):
    def setUp(self):
        browser.get(f"http://127.0.0.1:{server.port}/")
        wait_for_text("#error", "token")
        fill("#token", "sesame\n")
        one("#grammar option")

    def tearDown(self):
        self.assertEqual([entry for entry in browser.get_log("browser") if entry["source"] != "network"], [])

    def test_speech_becomes_words_with_their_value(self):
        self.assertEqual(one("#grammar-text").get_property("value"), DIGITS.read_text())
        one("#speak").click()
        browser.execute_script("""
            const live = document.querySelector("#live");
            window.shown = [];
            new MutationObserver(() => shown.push(live.textContent)).observe(live, { childList: true });""")
        wait_for_text("#results", "4295")  # the file plays again and again, so a stutter costs only time
        wait_for(lambda: {"FOUR", "FOUR TWO"} & set(browser.execute_script("return shown")))  # no pause follows these
        screenshot("speak")
        one("#speak").click()
        self.assertRegex(one("#results").text, r"FOUR\neng \d+%\n\d+\.\d\d–\d+\.\d\d s\nTWO")
        wait_for(lambda: "\ntsebe_calls 0\n" in server.request("/metrics?token=sesame")[1])

    def test_files_with_an_edited_grammar(self):
        fill("#grammar-text", "( YES | NO")
        upload("no.wav", prompt("vm-no"))
        wait_for_text("#error", "grammar_text:1:")
        screenshot("error")

        fill("#grammar-text", "( FOUR@eng%4 ( NO@nso%0 | THARO@nso%3 ) NINE@eng%9 FIVE@eng%5 )")
        upload("<i>mixed.wav", say("4") + prompt("vm-no") + say("95"))
        wait_for_text("#results", "<i>mixed.wav")
        colours = {word.get_attribute("lang"): word.value_of_css_property("color") for word in every("#results .word")}
        self.assertNotEqual(colours["eng"], colours["nso"])

        browser.execute_script("""
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(arguments[0])], "dropped.wav"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            """, list(as_wav(bytes(8000))))
        wait_for_text("#results", "dropped.wav")
        self.assertEqual(one(".refused").text, "no-input")
        screenshot("files")

    def test_recorded_prompts_train_a_model(self):
        one("a[href='#collect']").click()
        Select(one("#grammar")).select_by_visible_text("dial")
        fill("#speaker", "=Lerato Mašala")
        one("#generate").click()
        wait_for_text("#progress", "1 of 20")
        screenshot("prompts")

        fill("#grammar-text", "( FOUR@eng TWO@eng NINE@eng ( FIVE@eng | HLANO@nso ) )")
        fill("#count", "2\n")
        wait_for_text("#progress", "1 of 2 ")
        for done in 1, 2:
            one("#record").click()
            browser.execute_script("""
                const level = document.querySelector("#level");
                let speech = 0, silence = 0;
                new MutationObserver((changes, observer) => {
                  if (level.value > 0.02) [speech, silence] = [speech + 1, 0];
                  else if (speech > 10 && ++silence > 8) {
                    observer.disconnect();
                    document.querySelector("#record").click();
                  }
                }).observe(level, { attributes: true });""")
            wait_for_text("#progress", f"{done} recorded")
        screenshot("recorded")
        one("#download").click()
        with zipfile.ZipFile(wait_for(lambda: list(folder.glob("Lerato_Mašala-*.zip")))[0]) as archive:
            archive.extractall(folder / "batch")

        manifest = folder / "batch/manifest.tsv"
        rows = csv.DictReader(manifest.read_text().splitlines(), delimiter="\t")
        self.assertEqual(sorted((row["speaker"], row["text"], row["languages"]) for row in rows),
                         [("Lerato_Mašala", "FOUR TWO NINE FIVE", "eng eng eng eng"),
                          ("Lerato_Mašala", "FOUR TWO NINE HLANO", "eng eng eng nso")])
        model = folder / "adapted.model"
        subprocess.run([PROGRAM, "train", "-j", "1", manifest, "--from", "builtin", "-o", model], check=True)
        heard = subprocess.check_output(
            [PROGRAM, "decode", "-m", model, "-g", DIGITS, "--reject", "0", "--format", "json", manifest])
        for line in heard.splitlines():  # a busy machine may drop samples, so not every word is asked for
            self.assertGreaterEqual(len(set(json.loads(line)["value"]) & set("4295")), 2)
