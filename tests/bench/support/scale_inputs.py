"""Seeded inputs for scale.sh. Usage: scale_inputs.py FOLDER TIMES_THE_USUAL_SIZE SEPEDI_WORD_COUNTS"""
import itertools
import random
import sys
from collections.abc import Iterable
from pathlib import Path

from support import RATE, as_wav, prompt, quiet

CMUDICT = Path("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict")
NOT_IN_AN4 = {"DH", "NG", "OY", "SH", "UH", "ZH"}  # HTK's recorded models lack these phones
DIGITS = {word: prompt(f"digits/{digit}")
          for digit, word in enumerate("ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE".split())}

Sentence = list[tuple[str, str]]  # each word with its language

folder, times, sepedi = Path(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3])
chance = random.Random(1)


def scaled(usual: int) -> range:
    return range(max(1, round(times * usual)))


def write(name: str, *parts: Iterable[str]) -> None:
    (folder / name).write_text("".join(line + "\n" for line in itertools.chain(*parts)))


def make_recordings() -> None:
    """Many answers of one digit, and one call in which seven come at a time."""
    (folder / "wav").mkdir(parents=True)
    edge, pause = quiet(0.2), quiet(2)
    answers = [(f"wav/{i}.wav", chance.choice(list(DIGITS))) for i in scaled(300)]
    for name, word in answers:
        (folder / name).write_bytes(as_wav(edge + DIGITS[word] + edge))
    write("answers.tsv", ["audio\ttext"], map("\t".join, answers))
    write("answers.scp", (name for name, _ in answers))
    write("pairs.scp", (f"{name} out/{Path(name).stem}.mfc" for name, _ in answers))
    call, words = bytearray(edge), []
    while len(call) < 2 * RATE * len(scaled(300)):
        words += chance.choices(list(DIGITS), k=7)
        call += b"".join(DIGITS[word] for word in words[-7:]) + pause
    (folder / "call.wav").write_bytes(as_wav(call))
    (folder / "call.raw").write_bytes(call)
    write("call.tsv", ["audio\ttext", "call.wav\t" + " ".join(words)])


def write_transcripts(name: str, sentences: list[Sentence]) -> None:
    texts = [" ".join(word for word, _ in sentence) for sentence in sentences]
    write(f"{name}.tsv", ["id\tspeaker\tlanguages\ttext"],
          (f"u{i}\ts{i // 100}\t{' '.join(code for _, code in sentences[i])}\t{text}" for i, text in enumerate(texts)))
    write(f"{name}.trn", (f"{text} (u{i})" for i, text in enumerate(texts)))
    write(f"{name}.mlf", ["#!MLF!#"],
          ("\n".join([f'"*/u{i}.{name}"', *text.split(), "."]) for i, text in enumerate(texts)))
    write(f"{name}.ctm", (f"u{i} 1 {at} 1 {word}" for i, text in enumerate(texts) for at, word in enumerate(text.split())))
    write(f"{name}.json", (f'{{"id": "u{i}", "status": "match", "text": "{text}"}}' for i, text in enumerate(texts)))
    write(f"long-{name}.trn", [" ".join(texts[:len(scaled(100))]) + " (u)"])


def make_transcripts(words: Sentence) -> None:
    """Sentences of ten words under Zipf's law, as said (lab), and as heard with a fifth of the words redrawn (rec)."""
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    said = [chance.choices(words, cum_weights=weights, k=10) for _ in scaled(5000)]
    write_transcripts("lab", said)
    write_transcripts("rec", [[chance.choice(words) if chance.random() < 0.2 else word for word in each] for each in said])


def make_vocabularies(words: Sentence, entries: list[list[str]]) -> None:
    write("names.csv", ["name,value"], (f"{chance.choice(words)[0]} {chance.choice(words)[0]},{i}" for i in scaled(5000)))
    write("names.gram", ["( CALL $names )"])
    entries = [entry for entry in entries if NOT_IN_AN4.isdisjoint(entry)][:len(scaled(5000))]
    write("words.dict", ["SENT-START sil"], (f"{word} {' '.join(phones).lower()}" for word, *phones in entries))
    write("words.gram", ["$word = " + " | ".join(word for word, *_ in entries) + "; ( $word $word )"])
    write("digits.gram", ["( < " + " | ".join(DIGITS) + " > )"])


english = [entry for entry in map(str.split, CMUDICT.read_text().splitlines()) if entry[0].isalpha()]
chance.shuffle(english)
mixed = [(word, "nso") for word, *_ in map(str.split, sepedi.read_text().splitlines()) if word.isalpha()]
mixed += [(entry[0], "eng") for entry in english[:len(mixed)]]
chance.shuffle(mixed)
make_recordings()
make_transcripts(mixed)
make_vocabularies(mixed, english)
