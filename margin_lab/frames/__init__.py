"""Frames, their routes, the script that draws them, and files that hold them."""
