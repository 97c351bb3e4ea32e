"""The page /curves."""

from margin_lab import navigation

navigation.show("curves")
