"""The class's vote: rooms that pass a question to phones, and their votes to the lecturer.

The lecturer's browser keeps the lasting record of a room, so a room here can always be rebuilt
from it. docs/voting.md describes the whole.
"""
