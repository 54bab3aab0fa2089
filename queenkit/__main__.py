"""`python -m queenkit` is the same as `queenkit`."""

from queenkit.cli.main import main

if __name__ == "__main__":
    main()
