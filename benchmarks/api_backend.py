"""The api backend, beside the same consultation through Codex."""

from benchmarks.cases import WRAPPER, packet_of, unlimited
from benchmarks.measure import Row, command, compare
from tests.world import PACKET, make


def api():
    with make("api") as ours, make("codex") as codex:
        for world in (ours, codex):
            unlimited(world)
        ours.wrapper()
        beyond = len(ours.heard[0].raw) - len(PACKET)
        yield Row("api: bytes beyond the packet", f"{beyond:,}", "", beyond, 3800, "")
        for name, packet in (("1 KB", PACKET), ("900 KB", packet_of(900_000))):
            subject, baseline = (command(world, WRAPPER, stdin=packet) for world in (ours, codex))
            yield compare(f"api: `run-advisor`, {name}", subject, baseline, 1.5, 21)


ALL = [api]
