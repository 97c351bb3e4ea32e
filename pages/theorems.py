"""The page /theorems."""

from margin_lab import navigation

navigation.show("theorems")
