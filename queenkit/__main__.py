"""The `queenkit` program, and `python -m queenkit`."""

import sys


def main() -> None:
    try:
        from queenkit.cli.main import main as command_line

        command_line()
    except KeyboardInterrupt:  # while it was still loading
        sys.exit(130)


if __name__ == "__main__":
    main()
