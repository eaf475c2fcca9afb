"""The `advisor` command. The two doors that hosts wait for skip the command-line library."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["gate"] and not {"-h", "--help"} & set(arguments):
        from advisor.doors import hook

        hook.main(arguments[1:])
    elif arguments == ["mcp"]:
        from advisor.doors.mcp import server

        server.serve()
    else:
        from advisor.doors.cli.main import advisor

        advisor(prog_name="advisor")


if __name__ == "__main__":
    main()
