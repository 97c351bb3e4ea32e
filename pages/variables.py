"""The page /variables."""

from margin_lab import navigation

navigation.show("variables")
