"""The `advisor` command. The hooks run in every turn, so they do without click."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["gate"] and not {"-h", "--help"} & set(arguments):
        from advisor.doors import hooks

        hooks.main(arguments[1:])
    else:
        from advisor.doors.cli import main as command_line

        command_line.main()


if __name__ == "__main__":
    main()
