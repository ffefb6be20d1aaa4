"""Prints the CPU seconds and peak kB of a server that is sent the files. Usage: scale_client.py stream|upload FILE..."""
import asyncio
import resource
import sys
from pathlib import Path

from support import Server, transcribe

with Server() as server:
    for path in map(Path, sys.argv[2:]):
        if sys.argv[1] == "stream":
            assert asyncio.run(transcribe(server, path.read_bytes()))["status"] == "match"
        else:
            assert server.request("/recognize", path.read_bytes())[0] == 200
    peak = server.kilobytes("VmHWM")
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, peak)
