"""The page /histogram."""

from margin_lab import navigation

navigation.show("histogram")
