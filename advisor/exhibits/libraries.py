"""Where a project's libraries are installed. An advisor could not guess such a path."""

import os

from advisor.exhibits.revision import Revision

_USUAL_PLACES = ("*/lib/python3*/site-packages", "node_modules", "vendor")
_MOST_NAMED = 3


def installed(revision: Revision) -> list[str]:
    root = revision.workspace.root
    folders = [
        os.path.relpath(folder, root) for pattern in _USUAL_PLACES for folder in root.glob(pattern)
    ]
    plainly_named = [folder for folder in folders if folder.isprintable()]
    return sorted(filter(revision.is_installed_folder, plainly_named))[:_MOST_NAMED]
