"""The page /glossary."""

from margin_lab import navigation

navigation.show("glossary")
