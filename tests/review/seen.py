"""What a review's envelope and its advisor show."""

from tests.world import review


def reviewed(desk, **arguments):
    """The envelope of a review in which the advisor finds nothing."""
    desk.model.respond = lambda call: review()
    desk.heard.clear()
    return desk.ask("review", **arguments)


def sent(result, role="subject"):
    return [
        one["source"] for one in result["exhibits"] if one["role"] == role and not one["omitted"]
    ]


def left_out(result):
    return {one["source"]: one["omitted"] for one in result["exhibits"] if one["omitted"]}


def verdict(result):
    return result["advice"]["verdict"]


def missing(result):
    """The first word of each gap, which is a file's name."""
    return [gap.split()[0] for gap in result["advice"]["missing"]]


def said(desk):
    return "".join(call.prompt for call in desk.heard)


def diff(desk, *arguments):
    return desk.run("git", *arguments).stdout.encode()
