"""The error for input that cannot be used."""


class InputError(ValueError):
    """An argument, formula or file that cannot be used. The message names the cause and the remedy.

    The dashboard shows this message to the student. Any other exception, a plain ValueError
    included, is a fault in the program, and is logged.
    """
