"""The dashboard. Start it with `margin-lab` or `python -m margin_lab`; its modules are private."""
