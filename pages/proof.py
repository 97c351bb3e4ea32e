"""The page /proof."""

from margin_lab import navigation

navigation.show("proof")
