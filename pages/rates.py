"""The page /rates."""

from margin_lab import navigation

navigation.show("rates")
