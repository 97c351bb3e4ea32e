"""The limits that bound the memory of votes. docs/voting.md states them."""

MAX_ROOMS = 100
MAX_VOTERS = 2000
"""In one vote. That is twice the largest lecture halls."""
MAX_CONNECTED_PHONES = 5000
"""In all rooms together. Each is an open file, and this leaves half of those to the lab."""
IDLE_HOURS = 4
"""Longer than any break in a lecture. web/voting/room_record.js has the same number."""

MAX_QUESTION_LENGTH = 500
MAX_CHOICES = 8
MAX_CHOICE_LENGTH = 120
"""With these three, a question and its choices fit on a phone's screen."""
MAX_MARKUP_LENGTH = 20_000
"""MathML is some tens of times as long as the formula that it shows."""
MAX_LINK_LENGTH = 20_000
"""Enough for a link that holds a typed η twice, percent-encoded."""
