"""The page /trees."""

from margin_lab import navigation

navigation.show("trees")
