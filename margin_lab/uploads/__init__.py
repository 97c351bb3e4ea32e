"""The page for a user's own data. Nothing made from an upload leaves that user's session."""
