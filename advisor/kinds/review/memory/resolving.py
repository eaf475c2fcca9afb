"""Whether a finding that was not raised again is gone, or was merely not looked at."""

from collections.abc import Sequence

from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.related.source import Source
from advisor.exhibits.revision import Revision
from advisor.exhibits.subject import Subject
from advisor.kinds.review.findings import Review
from advisor.kinds.review.memory import branches
from advisor.kinds.review.memory.anchors import Code
from advisor.kinds.review.memory.matching import Earlier
from advisor.store.findings import Branch


class Coverage:
    def __init__(
        self,
        subject: Subject,
        branch: Branch,
        judged: Sequence[Exhibit],
        told: Sequence[Earlier],
        review: Review,
    ) -> None:
        self._subject = subject
        self._branch = branch
        self._judged = [one for one in judged if not one.omitted]
        self._told = {one.remembered.id for one in told}
        # What the wrapper left out is known file by file. What the advisor lacked is not.
        self._is_conclusive = set(review.missing) <= set(subject.missing)

    def shows_gone(self, earlier: Earlier) -> bool:
        if earlier.remembered.is_dismissed:
            return False
        if earlier.lines:
            is_judged_anew = earlier.remembered.id in self._told and self._is_conclusive
            return is_judged_anew and self._was_shown(earlier, earlier.lines)
        return self._covers_file(earlier) and not self._lingers_in_working_tree(earlier)

    def _was_shown(self, earlier: Earlier, lines: range) -> bool:
        exhibits = [one for one in self._judged if one.path == earlier.file]
        if earlier.remembered.anchor.is_removed:
            return Code(None, exhibits).has_removed(earlier.remembered.anchor)
        return any(x.number == lines[0] and x.mark != "-" for one in exhibits for x in one.lines())

    def _covers_file(self, earlier: Earlier) -> bool:
        listed = [one for one in self._subject.exhibits if one.path == earlier.file]
        if listed and earlier.remembered.secret is not None:
            return not any(one.gap for one in listed)  # What is not sent is still screened.
        if listed:
            is_whole = all(
                one.source == one.path and not (one.omitted or one.gap) for one in listed
            )
            return is_whole and self._is_conclusive
        # A change from the same base no longer touches the file: that part has been undone.
        scope = self._subject.scope
        is_undone = scope.base is not None and scope.base == earlier.remembered.base
        if not is_undone or scope.paths:
            return False
        # The file of an unverified finding is whatever the advisor wrote, and is not looked up.
        is_real = earlier.remembered.is_verified
        return not is_real or bool(self._subject.revision.permitted([earlier.file]))

    def _lingers_in_working_tree(self, earlier: Earlier) -> bool:
        """An older commit, the index or a patch may simply not have the faulty lines yet."""
        if earlier.remembered.anchor.is_removed or not earlier.remembered.is_verified:
            return False
        if self._branch != branches.checked_out(self._subject.revision):
            return False
        revision = Revision(self._subject.revision.workspace)
        text = revision.read_many([earlier.file]).get(earlier.file, "")
        return Code(Source(earlier.file, text), ()).find(earlier.remembered.anchor) is not None
