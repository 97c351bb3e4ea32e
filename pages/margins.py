"""The page /margins."""

from margin_lab import navigation

navigation.show("margins")
