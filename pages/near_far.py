"""The page /near_far."""

from margin_lab import navigation

navigation.show("near_far")
