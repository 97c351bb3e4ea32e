"""The page /questions."""

from margin_lab import navigation

navigation.show("questions")
