"""The page /your_data."""

from margin_lab import navigation

navigation.show("your_data")
