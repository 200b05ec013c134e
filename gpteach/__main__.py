"""`python -m gpteach` is the `gpteach` command."""

from gpteach.cli import main

if __name__ == "__main__":
    main()
