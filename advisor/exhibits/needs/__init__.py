"""Serve what an advisor asks to see, from the revision under review and under every rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Omitted, Room
from advisor.exhibits.needs import lookups, places
from advisor.exhibits.needs.need import Need, Reply
from advisor.exhibits.revision import Revision

__all__ = ["Need", "Served", "Supply"]

_MOST_LISTED = 100


@dataclass(frozen=True)
class Served:
    text: str
    exhibits: list[Exhibit]


class Supply:
    """Serves one thread's needs, round after round, and keeps those that it could not meet."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._unmet: dict[str, tuple[Need, str]] = {}

    @property
    def unmet(self) -> list[str]:
        return [f"{need} was needed: {note}" for need, note in self._unmet.values()]

    def serve(self, needs: Sequence[Need], budget: int) -> Served:
        room = Room(budget)
        notes = ["What you asked for:"]
        found: list[Exhibit] = []
        for need in {str(need): need for need in needs}.values():
            reply = self._reply(need, room)
            self._record(need, reply)
            notes.append(f"{need}: {reply.note}")
            found += reply.exhibits
        sent = [one for one in dict.fromkeys(found) if not one.omitted]
        listed = [one for one in found if one.omitted][:_MOST_LISTED]
        return Served(secrets.mask("\n".join(notes))[0], sent + listed)

    def _reply(self, need: Need, room: Room) -> Reply:
        try:
            place = places.locate(self._revision, need.path) if need.path else None
            if need.definition:
                return lookups.definitions(self._revision, need.definition, place, room)
            if need.search:
                return lookups.matches(self._revision, need.search, place, room)
            return places.serve(self._revision, place, room) if place else Reply("nothing")
        except Omitted as omitted:
            if omitted.reason == exhibit.MISSING:
                return Reply(omitted.reason)
            return Reply(f"refused ({omitted.reason})", is_met=False)
        except AdvisorError as error:
            # Our own messages would name local paths.
            return Reply(f"refused ({error.detail or error.code})", is_met=False)

    def _record(self, need: Need, reply: Reply) -> None:
        self._unmet.pop(str(need), None)
        if not reply.is_met:
            self._unmet[str(need)] = (need, reply.note)
        elif sent := [one.path for one in reply.exhibits if not one.omitted] or reply.about:
            self._unmet = {
                key: (earlier, note)
                for key, (earlier, note) in self._unmet.items()
                if not self._stands_in_for(earlier, need, sent)
            }

    def _stands_in_for(self, earlier: Need, later: Need, sent: Sequence[str]) -> bool:
        """Whether the advisor has asked again for the same thing, more narrowly or correctly."""
        if earlier.definition:
            name = lookups.name_in(earlier.definition)
            return name == lookups.name_in(later.definition or "")
        if earlier.search:
            sought = later.definition or later.search or ""
            lines = [line.strip() for line in earlier.search.splitlines()]
            return earlier.search in sought or (len(lines) > 1 and sought.strip() in lines)
        # A match in passing does not give what a whole file or folder was wanted for.
        if not (later.path or later.definition):
            return False
        name = places.meant_by(self._revision, earlier.path or "")
        return any(name == "." or f"{path}/".startswith(f"{name}/") for path in sent)
