"""The page /lessons."""

from margin_lab import navigation

navigation.show("lessons")
