"""The lessons page."""

from ui.lessons import player

player.show()
