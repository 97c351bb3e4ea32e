"""What the pages share. Private to the dashboard."""
