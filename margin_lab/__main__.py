"""`python -m margin_lab` is the command `margin-lab`."""

from .cli import main

if __name__ == "__main__":
    main()
